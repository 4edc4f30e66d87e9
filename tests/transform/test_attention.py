"""What needs attention, and the board on a past day: worked answers, and random sites against a slow calculation."""

import math
import os
import random
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
import test_random_sites as random_sites
from builders import at, flag, issue, listed, rows, through, transform
from extracts import store
from harness import quick_first
from slow_flow import WEEKS, SlowFlow, Work

from tap_jira_flow.wording.phrases import percent

COVERED = ("01-05 00:00", "03-20 12:00")  # To noon on a Friday.


def finished(project, count, closed, **columns):
    """Each starts on Tuesday 3 March."""
    return [through(f"{project}-{len(columns)}0{n}", closed=closed, **columns) for n in range(count)]


def started(key, when, *moves, **columns):
    return issue(key, "01-05 00:00", when, "Doing", *moves, **columns)


def blocked_by(key):
    return [{"link_type": "Blocks", "direction": "inward", "other_issue_id": key, "other_issue_key": key}]


@pytest.mark.slow
def test_overdue_goes_by_the_team_or_else_the_project_or_else_the_site():
    store(
        *finished("A", 20, "03-04 00:00", team="Quick"),
        *finished("A", 21, "03-05 00:00"),
        *finished("B", 19, "03-06 00:00", team="Few"),
        started("A-1", "03-19 00:00", team="Quick"),
        started("B-1", "03-19 12:00", team="Quick"),  # Exactly as old is not older.
        started("A-2", "03-19 00:00"),
        started("A-3", "03-18 00:00", team="Few"),
        started("B-2", "03-18 00:00", team="Few"),
        started("A-4", "03-02 00:00", "03-03 00:00", "To Do", team="Quick"),
        covered=COVERED,
    )
    transform()
    limits = "select issue_key, overdue_basis, overdue_after_business_days, is_overdue from flow_aging_wip order by 1"
    assert rows(limits) == [
        ("A-1", "team", 1, True),
        ("A-2", "project", 2, False),
        ("A-3", "project", 2, True),
        ("A-4", "team", 1, False),
        ("B-1", "team", 1, False),
        ("B-2", "site", 3, False),
    ]
    assert rows("select issue_key, reason, detail, since from flow_attention order by attention_rank") == [
        ("A-1", "overdue", "1.5 business days old; its team finishes 85% within 1.0", at("03-19 00:00")),
        ("A-3", "overdue", "2.5 business days old; its project finishes 85% within 2.0", at("03-19 00:00")),
    ]


@pytest.mark.slow
def test_what_can_be_acted_on_today_comes_before_what_was_abandoned():
    subtask = {"issue_level": "subtask"}
    store(
        started("A-1", "03-10 09:00", updated=at("03-20 00:00")),
        started("A-2", "03-10 09:00"),
        started("A-3", "03-18 00:00", parent_key="A-2", **subtask),
        issue("A-4", "03-19 00:00", parent_key="A-1", **subtask),  # Being created is no change of status.
        started("B-1", "03-10 09:00"),
        started("A-5", "01-06 09:00", is_flagged=True, changes=[flag("01-07 00:00", True)]),
        started("A-6", "01-06 09:00", is_flagged=True, changes=[flag("03-17 00:00", True)]),
        issue("A-7", "03-19 00:00", "03-19 00:30", "Doing", "03-19 01:00", "Blocked", links=blocked_by("B-1")),
        issue("A-8", "03-19 00:00", links=blocked_by("A-2")),
        issue("A-9", "03-20 03:00", priority="High"),
        issue("A-10", "03-19 03:00", priority="High"),
        issue("A-11", "03-20 05:00", priority="High"),
        covered=COVERED,
    )
    target = {"name": "Urgent", "priorities": ["High"], "clock": "start", "within": "10h"}
    transform(blocked=["Blocked"], targets=[target], overrides=[{"projects": ["B"], "stalled_after_days": 9}])
    listing = "select issue_key, reason, detail, is_dormant from flow_attention order by attention_rank, reason"
    assert rows(listing) == [
        ("A-9", "target", "has used 90% of the time for Urgent", False),
        ("A-6", "blocked", "flagged", False),
        ("A-6", "stalled", "no change of status for 53.1 business days", False),
        ("A-1", "stalled", "no change of status for 8.1 business days", False),
        ("A-7", "blocked", "in the status Blocked, waits for B-1", False),
        ("A-10", "target", "is over the time for Urgent", False),
        ("A-8", "blocked", "waits for A-2", False),
        ("A-5", "blocked", "flagged", True),
        ("A-5", "stalled", "no change of status for 53.1 business days", True),
    ]
    since = dict(rows("select issue_key, max(since) from flow_attention group by 1"))
    assert [since[key] for key in ("A-1", "A-10", "A-7")] == [at("03-17 00:00"), at("03-19 00:00"), at("03-19 00:00")]
    own = dict(rows("select issue_key, own_detail from flow_attention where reason = 'blocked'"))
    assert [own["A-7"], own["A-8"]] == ["in the status Blocked, waits for another issue", "waits for A-2"]


@pytest.mark.slow
def test_only_a_date_in_the_next_26_weeks_puts_a_release_at_risk():
    today = date(2026, 3, 20)
    records = [through(f"A-{n}") for n in range(30)]
    for epic, days in enumerate([-1, 3, 182, 183]):
        records.append(issue(f"E-{epic}", "01-05 00:00", issue_level="epic", due_date=today + timedelta(days=days)))
        records += [issue(f"F-{epic}{n}", "01-05 00:00", parent_key=f"E-{epic}") for n in range(20)]
    store(*records, covered=COVERED)
    transform()
    unlikely = "select issue_key from flow_issue_outlook where chance < 0.5 and scope_id in ({})"
    at_risk = set(rows("select issue_key from flow_attention where reason = 'release'"))
    assert at_risk == set(rows(unlikely.format("'E-1', 'E-2'")))
    assert {("F-10",), ("F-20",)} <= at_risk
    assert {("F-00",), ("F-30",)} <= set(rows(unlikely.format("'E-0', 'E-3'")))
    ((detail, is_dormant),) = rows("select detail, is_dormant from flow_attention where issue_key = 'F-10'")
    assert detail.endswith("% chance of making epic E-1 by 2026-03-23")
    assert not is_dormant
    said = rows("select chance, detail from flow_issue_outlook join flow_attention using (issue_id, issue_key)")
    assert all(detail.startswith(percent(chance)) for chance, detail in said)


@pytest.mark.slow
@pytest.mark.parametrize(("released", "at_risk"), [(False, 20), (True, 0)])
def test_a_version_that_was_released_early_is_not_at_risk(released, at_risk):
    version = {"id": "7", "project_id": "A", "name": "1.0", "release_date": "2026-03-23", "is_released": released}
    left = [issue(f"F-{n}", "01-05 00:00", fix_version_ids=["7"], fix_versions=["1.0"]) for n in range(20)]
    store(*(through(f"A-{n}") for n in range(30)), *left, {"versions": [version]}, covered=COVERED)
    transform()
    assert rows("select count(*) from flow_attention where reason = 'release'") == [(at_risk,)]


def office_days(work, start, end):
    """Business days, with the issue's working hours for a day."""
    zone = ZoneInfo(work.rules["timezone"])
    start, end = (moment.astimezone(zone).replace(tzinfo=None) for moment in (start, end))
    opens, closes = (timedelta(hours=int(at[:2]), minutes=int(at[3:])) for at in work.rules["working_hours"].split("-"))
    total = timedelta()
    for n in range((end.date() - start.date()).days + 1):
        day = datetime.combine(start.date(), time()) + timedelta(days=n)
        if day.isoweekday() in WEEKS[work.rules["working_days"][0]] and str(day.date()) not in work.rules["holidays"]:
            total += max(min(end, day + closes) - max(start, day + opens), timedelta())
    return total / (closes - opens)


def slow_board(slow):
    board = {}
    for day, end in slow.day_ends():
        for work in slow.works:
            start, closed, visit = work.started(), work.closed(), work.visit_at(end)
            if start and start <= end and not (closed and closed <= end) and visit[2] != "done":
                state = visit[1], slow.is_backlog(work, visit), work.is_blocked_at(end)
                board[day, work.id] = pytest.approx((*state, *work.clocks_from_start(end)), abs=1e-7)
    return board


def slow_limit(slow, work):
    cycles = {key: clocks[1] for key, clocks in slow.cohort().items() if clocks[1] is not None}
    timed = [other for other in slow.works if other.id in cycles]
    team = [other for other in timed if work.team and other.team == work.team]
    for pool in team, [other for other in timed if other.project == work.project], timed:
        if len(pool) >= 20:
            return sorted(cycles[other.id] for other in pool)[math.ceil(len(pool) * 85 / 100) - 1]
    return math.inf


def slow_reasons(slow):
    """With the start of the first day by whose end each held."""
    reasons = {}
    for work in slow.works:
        if work.ended() or not work.started() or slow.is_backlog(work, work.visits[-1]):
            continue
        limits = {"overdue": (work.started(), slow_limit(slow, work)), "stalled": (work.visits[-1][0], 3)}
        for reason, (start, limit) in limits.items():
            if work.days(start, slow.synced_at) > limit:
                midnight = datetime.combine(start.astimezone(slow.zone).date(), time(), slow.zone)
                while work.days(start, midnight + timedelta(days=1)) < limit:
                    midnight += timedelta(days=1)
                reasons[work.id, reason] = midnight
    return reasons


@pytest.mark.parametrize("seed", quick_first(range(int(os.environ.get("SITES", "2")))))
def test_past_boards_and_reasons_equal_a_slow_calculation(seed, monkeypatch):
    monkeypatch.setattr(Work, "days", office_days)
    rng = random.Random(seed)
    workflows = {project: random_sites.random_workflow(rng) for project in random_sites.PROJECTS}
    issues = [
        random_sites.random_issue(rng, f"{key}-{n}", workflow)
        for (key, workflow), count in zip(workflows.items(), (90, 40, 10), strict=True)
        for n in range(count)
    ]
    records, works = zip(*issues, strict=True)
    covered = random_sites.WINDOW_START, random_sites.SYNCED_AT
    store(*records, listed(*random_sites.STATUSES), covered=covered)
    definitions = random_sites.random_definitions(rng)
    for rules in definitions, *definitions["overrides"]:
        # Unset, it would refuse so many random dates.
        rules["finished_by"] = rules.get("finished_by") or "status"
        rules["working_hours"] = rng.choice(["00:00-24:00", "09:00-17:00", "07:30-16:15"])
    definitions["started"] += [workflow[1].name for workflow in workflows.values()]
    transform(**definitions, min_started_coverage=0, stalled_after_days=3)
    slow = SlowFlow(works, definitions, *covered)

    columns = "status, is_parked, is_blocked, age_business_days, blocked_business_days"
    board = rows(f"select day, issue_id, {columns} from flow_wip_history where not is_incomplete")
    expected = slow_board(slow)
    assert len(board) == len(expected) > 0
    assert {row[:2]: row[2:] for row in board} == expected
    shared = "issue_id, status, is_parked, age_business_days, blocked_business_days"
    today = f"select {shared} from flow_wip_history where day = (select last_day from int_window) order by 1"
    assert rows(today) == rows(f"select {shared} from flow_aging_wip order by 1")

    reasons = {row[:2]: row[2] for row in rows("select issue_id, reason, since from flow_attention")}
    assert {key: since for key, since in reasons.items() if key[1] != "blocked"} == slow_reasons(slow)
    blocked = {work.id for work in slow.works if not work.ended() and work.is_blocked_at(slow.synced_at)}
    assert {key for key, reason in reasons if reason == "blocked"} == blocked
