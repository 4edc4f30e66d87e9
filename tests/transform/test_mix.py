"""What finished work was made of, what came and went, and what was dropped, against slow calculations."""

import random
from collections import Counter, defaultdict
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
import test_random_sites as generated
from builders import Status, issue, listed, rows, transform
from extracts import store
from harness import quick_first
from slow_flow import SlowFlow

LISTS = {"label": "labels", "component": "components", "version": "fix_versions"}


def random_site(seed):
    """The slow calculation of a site that has been transformed, and each issue's values by field."""
    rng = random.Random(seed)
    records, works, values = [], [], {}
    for project in generated.PROJECTS:
        workflow = generated.random_workflow(rng)
        for n in range(19):
            record, work = generated.random_issue(rng, f"{project}-{n}", workflow)
            lists = {field: rng.choices(["a", 'b", "c', "ü", "[d]"], k=rng.randrange(4)) for field in LISTS}
            priority = rng.choice(["High", "Low", None])
            epic = rng.choice(["E-1", "E-2", None]) if work.level == "standard" else None
            if work.resolution and rng.random() < 0.3:
                work.resolution = "Dropped"
            record["issues"][0] |= {LISTS[field]: items for field, items in lists.items()}
            record["issues"][0] |= {"priority": priority, "parent_key": epic, "resolution": work.resolution}
            singles = {"priority": priority, "epic": epic, "issue_type": work.type, "resolution": work.resolution}
            singles |= {"project": project, "team": work.team or "No team"}
            values[work.id] = {field: set(items) or {""} for field, items in lists.items()}
            values[work.id] |= {field: {value or ""} for field, value in singles.items()}
            records.append(record)
            works.append(work)
    store(*records, listed(*generated.STATUSES), covered=(generated.WINDOW_START, generated.SYNCED_AT))
    definitions = generated.random_definitions(rng) | {"exclude_resolutions": ["Dropped"]}
    transform(**definitions, min_started_coverage=0)
    return SlowFlow(works, definitions, generated.WINDOW_START, generated.SYNCED_AT), values


def monday(moment, zone: ZoneInfo):
    day = moment.astimezone(zone).date()
    return day - timedelta(days=day.weekday())


def is_dropped(work):
    return bool(work.closed()) and work.resolution in work.rules["exclude_resolutions"]


def assert_mix(slow, values):
    expected = defaultdict(lambda: [0] * 5)
    cohort = slow.cohort()
    for work in (work for work in slow.works if work.id in cohort):
        cycle = cohort[work.id][1]
        for field, own in values[work.id].items():
            adds = [1, cycle is not None, cycle or 0, 1 / len(own), (cycle or 0) / len(own)]
            for value in own:
                key = monday(work.closed(), slow.zone), work.project, work.team or "No team", field, value
                expected[key] = [total + add for total, add in zip(expected[key], adds, strict=True)]
    found = rows(
        """select week_start, project_key, team, field, value, resolved, started,
        coalesce(total_cycle_business_days, 0), split_resolved, coalesce(split_cycle_business_days, 0) from flow_mix"""
    )
    assert len(found) == len(expected) > 0
    assert {row[:5]: row[5:] for row in found} == {key: pytest.approx(row, abs=1e-7) for key, row in expected.items()}


def assert_arrivals(slow):
    expected = Counter()
    for work in slow.works:
        ending = "done_without_date" if not work.closed() else "dropped" if is_dropped(work) else "resolved"
        for event, moment in ("arrived", work.visits[0][0]), (ending, work.ended()):
            if moment and moment >= slow.window_start:
                expected[monday(moment, slow.zone), work.project, work.team or "No team", work.type, event] += 1
    events = "(unpivot flow_arrivals on arrived, resolved, dropped, done_without_date into name event value issues)"
    found = rows(f"select week_start, project_key, team, issue_type, event, issues from {events} where issues > 0")
    assert {row[:-1]: row[-1] for row in found} == expected


def assert_dropped(slow):
    expected = Counter()
    for work in slow.works:
        if is_dropped(work) and work.ended() >= slow.window_start:
            visits = [(day, work.visit_at(end)) for day, end in slow.day_ends()]
            expected.update((day, visit[1]) for day, visit in visits if visit and visit[2] == "done")
    found = rows("select day, status, sum(dropped) from flow_cumulative_flow where dropped <> 0 group by all")
    assert {row[:-1]: row[-1] for row in found} == expected
    assert expected


@pytest.mark.parametrize("seed", quick_first(range(3)))
def test_the_mix_arrivals_and_dropped_work_equal_a_slow_calculation(seed):
    slow, values = random_site(seed)
    assert_mix(slow, values)
    assert_arrivals(slow)
    assert_dropped(slow)


@pytest.mark.slow
def test_arrivals_have_empty_weeks_and_mark_those_that_the_extracts_lack():
    store(issue("A-1", "02-24 00:00", "03-10 00:00", "Doing"), covered=("03-02 00:00", "03-18 00:00"))
    transform(window_start="2026-02-23")
    found = rows("select day(week_start), arrived, is_partial from flow_arrivals order by week_start")
    assert found == [(23, 1, True), (2, 0, False), (9, 0, False), (16, 0, True)]


@pytest.mark.slow
def test_a_to_do_status_is_backlog_only_if_it_comes_before_the_start_and_no_setting_names_it():
    selected, ready, asked = (Status(str(n), name, "new") for n, name in enumerate(["Selected", "Ready", "Asked"], 11))
    store(
        listed(selected, ready, asked),
        issue("A-1", "03-02 00:00", "03-03 00:00", asked, "03-04 00:00", selected, "03-05 00:00", ready),
        issue("B-1", "03-02 00:00", "03-03 00:00", ready),
    )
    transform(started=["Selected"], waiting=["Asked"])
    assert rows("select project_key, status, is_backlog from flow_project_stages order by 1, stage_order") == [
        ("A", "To Do", True),
        ("A", "Asked", False),
        ("A", "Selected", False),
        ("A", "Ready", False),
        ("B", "To Do", True),
        ("B", "Ready", True),
    ]
