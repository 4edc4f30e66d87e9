"""Office hours and targets: worked answers, and random sites against a slow calculation. SITES sets how many."""

import itertools
import os
import random
from collections import Counter
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import test_random_sites as sites
from builders import Status, issue, listed, rows, transform
from extracts import store
from harness import quick_first
from slow_flow import WEEKS, SlowFlow, Work

from tap_jira_flow.errors import SettingError

# Some hold the hour that the clocks skip or repeat, and some make a day that does not divide 24 hours.
HOURS = {"09:00-17:00": (540, 1020), "08:30-17:00": (510, 1020), "00:30-03:10": (30, 190), "none": (0, 1440)}
HOURS |= {"02:15-24:00": (135, 1440)}
WITHIN = {"4h": (0, 4), "90m": (0, 1.5), "3d": (3, 0), "1d 30h": (1, 30), "0.5d": (0.5, 0)}
PRIORITIES = ["High", "Low", None]


def office_hours(work, start, end):
    """Day by day, on the wall clock."""
    if end <= start:
        return 0
    zone = ZoneInfo(work.rules["timezone"])
    start, end = (moment.astimezone(zone).replace(tzinfo=None) for moment in (start, end))
    total = timedelta()
    for day in map(date.fromordinal, range(start.toordinal(), end.toordinal() + 1)):
        if day.isoweekday() in WEEKS[work.rules["working_days"][0]] and str(day) not in work.rules["holidays"]:
            midnight = datetime.fromordinal(day.toordinal())
            opens, closes = (midnight + timedelta(minutes=each) for each in HOURS[work.rules["working_hours"]])
            total += max(min(end, closes) - max(start, opens), timedelta())
    return total / timedelta(hours=1)


def hours_a_day(work):
    opens, closes = HOURS[work.rules["working_hours"]]
    return (closes - opens) / 60


def random_target(rng, name):
    choices = {
        "projects": rng.sample(sites.PROJECTS, 2),
        "teams": [rng.choice(["Red", "Blue"])],
        "priorities": rng.sample(PRIORITIES[:2], rng.randint(1, 2)),
        "issue_types": [rng.choice(["Story", "Bug"])],
    }
    return dict(rng.sample(list(choices.items()), rng.randint(0, 2))) | {
        "name": name,
        "clock": name.split()[0],
        "within": rng.choice(list(WITHIN)),
        "paused_in": [status.name for status in rng.sample(sites.STATUSES, rng.choice([0, 4]))],
    }


def timed(work, priority, target):
    """The hours taken, whether it is met, and when it ended. Nothing, if the target does not apply."""
    own = {"projects": work.project, "teams": work.team, "priorities": priority, "issue_types": work.type}
    if any(value not in target[name] for name, value in own.items() if name in target):
        return None
    if work.ended() and (not work.closed() or work.resolution in work.rules["exclude_resolutions"]):
        return None
    start = work.started() if target["clock"] == "cycle" else work.visits[0][0]
    if start is None:
        return None, None, None
    ends = [work.closed(), work.started() if target["clock"] == "start" else None]
    ended = min(filter(None, ends), default=None)
    end = ended or sites.SYNCED_AT
    pieces = itertools.pairwise([start, *(at for at, *_ in work.visits if start < at < end), end])
    taken = sum(office_hours(work, a, b) for a, b in pieces if work.visit_at(a)[1] not in target["paused_in"])
    days, hours = WITHIN[target["within"]]
    is_over = taken > days * hours_a_day(work) + hours + 1e-9
    return taken, False if is_over else ended and True, ended


def random_site(rng):
    workflows = {project: sites.random_workflow(rng) for project in sites.PROJECTS}
    made = [sites.random_issue(rng, f"{key}-{n}", flow) for key, flow in workflows.items() for n in range(19)]
    priorities = {work.id: rng.choice(PRIORITIES) for _, work in made}
    for record, work in made:
        record["issues"][0]["priority"] = priorities[work.id]
    records, works = zip(*made, strict=True)
    store(*records, listed(*sites.STATUSES), covered=(sites.WINDOW_START, sites.SYNCED_AT))
    definitions = sites.random_definitions(rng) | {"working_hours": rng.choice(list(HOURS))}
    for override in definitions["overrides"][:2]:
        override["working_hours"] = rng.choice(list(HOURS))
    definitions["targets"] = [random_target(rng, f"{clock} {n}") for clock in ("lead", "cycle", "start") for n in "ab"]
    transform(**definitions, min_started_coverage=0)
    return SlowFlow(works, definitions, sites.WINDOW_START, sites.SYNCED_AT), priorities, definitions["targets"]


@pytest.mark.parametrize("seed", quick_first(range(int(os.environ.get("SITES", "4")))))
def test_office_clocks_and_targets_equal_a_slow_calculation(seed, monkeypatch):
    monkeypatch.setattr(Work, "days", lambda work, *span: office_hours(work, *span) / hours_a_day(work))
    flow, priorities, targets = random_site(random.Random(seed))
    cohort = flow.cohort()
    found = rows("select issue_id, lead_business_days, cycle_business_days, blocked_business_days from flow_cohort")
    assert {row[0]: row[1:] for row in found} == {key: pytest.approx(row, abs=1e-7) for key, row in cohort.items()}
    expected = {}
    verdicts = Counter()
    for work, target in itertools.product(flow.works, targets):
        taken, is_met, ended = result = timed(work, priorities[work.id], target) or (0, 0, 0)
        if result != (0, 0, 0) and (work.id in cohort or not work.ended()):
            expected[work.id, target["name"]] = pytest.approx((taken, is_met), abs=1e-9)
        if ended and flow.window_start <= ended < flow.synced_at:
            day = ended.astimezone(flow.zone).date()
            verdicts[target["name"], "week", day - timedelta(days=day.weekday()), is_met] += 1
            verdicts[target["name"], "month", day.replace(day=1), is_met] += 1
    found = rows("select issue_id, target, taken_hours, is_met from flow_targets")
    assert len(found) == len(expected) > 0
    assert {row[:2]: row[2:] for row in found} == expected
    periods = rows("select target, breakdown, first_day, met, missed from flow_service_levels where breakdown <> 'all'")
    counts = {(*row[:3], is_met): count for row in periods for is_met, count in ((True, row[3]), (False, row[4]))}
    assert +Counter(counts) == verdicts


@pytest.mark.slow
def test_office_hours_follow_the_wall_clock_when_it_changes():
    store(
        issue("A-1", "03-27 15:00", closed="03-30 08:00"),  # Friday 16:00 in winter, to Monday 10:00 in summer.
        issue("A-2", "10-23 14:00", closed="10-26 09:00"),  # And back.
        issue("A-3", "03-02 16:00", closed="03-03 08:00"),  # Overnight.
        covered=("03-01 00:00", "11-04 12:00"),  # To 13:00 on a Wednesday.
    )
    transform(timezone="Europe/Berlin", working_hours="9-17")
    assert rows("select lead_business_days from flow_cohort order by issue_id") == [(0.25,), (0.25,), (0,)]
    ahead = rows("select working_weeks * 40 from int_forecast_moments where day is not null order by day limit 6")
    assert [hours for (hours,) in ahead] == pytest.approx([4, 12, 20, 20, 20, 28])


def test_the_edges_of_a_target():
    store(
        issue("A-1", "03-02 09:00", "03-02 10:00", "Doing", "03-02 13:00", "Done", closed="03-02 13:00"),
        issue("A-2", "03-02 09:00", "03-02 13:00:01", "Done", closed="03-02 13:00:01"),
        issue("A-3", "03-02 09:00", "03-02 09:30", "Done", closed="03-02 09:30"),
        issue("A-4", "03-02 09:00", "03-02 10:00", "Doing", "03-02 11:00", "Review"),
        issue("A-5", "03-02 09:00", "03-05 10:00", "Done", closed="03-05 10:00", resolution="Duplicate"),
        issue("A-6", "03-02 09:00"),
    )
    targets = [{"name": each, "clock": each, "within": "4h", "paused_in": "4"} for each in ("lead", "cycle", "start")]
    transform(working_hours="8:30-17:00", targets=targets, exclude_resolutions=["Duplicate"])
    assert dict(rows("select target, list(is_met order by issue_id) from flow_targets group by 1")) == {
        "lead": [True, False, True, None, False],
        "cycle": [True, None, None, None, None],
        "start": [True, False, True, True, False],
    }
    query = "select issue_id, taken_hours, is_running, is_paused from flow_targets where target = 'cycle' order by 1"
    assert rows(query)[2:] == [("A-3", None, False, False), ("A-4", 1, True, True), ("A-6", None, False, False)]


@pytest.mark.slow
def test_a_target_goes_on_matching_what_was_renamed():
    def ticket(key, word, waiting):
        ids = dict.fromkeys(("project_id", "priority_id", "team_id", "issue_type_id"), "7")
        names = {"priority": f"{word} priority", "team": f"{word} team", "kind": f"{word} type"}
        return issue(key, "03-02 09:00", "03-02 10:00", Status("9", waiting), **ids, **names)

    store(ticket("OLD-1", "Old", "Waiting"), run="0900-run", covered=("03-01 00:00", "03-10 00:00"))
    store(ticket("NEW-2", "New", "Pending"), listed(Status("9", "Pending")))
    old = {"projects": "old", "priorities": "old priority", "teams": "OLD TEAM", "issue_types": "Old type"}
    new = {name: value.lower().replace("old", "new") for name, value in old.items()}
    limit = {"clock": "lead", "within": "4h"}
    targets = [{"name": "old", "paused_in": "waiting"} | old | limit, {"name": "new", "paused_in": "9"} | new | limit]
    transform(targets=targets, min_started_coverage=0)
    assert rows("select target, list(taken_hours) from flow_targets group by 1 order by 1") == [
        ("new", [1, 1]),
        ("old", [1, 1]),
    ]


@pytest.mark.slow
def test_a_value_that_matches_nothing_is_refused_with_what_the_site_has():
    store(issue("A-1", "03-02 09:00", priority="High", team="Red"))
    present = {"projects": "A", "teams": "Red", "priorities": "High", "issue_types": "Story", "paused_in": "Blocked"}
    targets = [
        {"name": "Urgent", "clock": "lead", "within": "4h"} | {key: [each, "Oops"] for key, each in present.items()}
    ]
    with pytest.raises(SettingError) as refusal:
        transform(targets=targets)
    for setting, name in present.items():
        assert f'targets: "Urgent": {setting}: nothing is called "Oops". The site has: {name}' in str(refusal.value)
