"""The very edge of each rule of the clock. The extract covers Monday 2 March to Wednesday 18 March 2026, 00:00 UTC."""

from datetime import date

import pytest
from builders import Status, at, change, flag, issue, listed, query, rows, through, transform
from extracts import store

STARTED = "03-02 00:00", "03-03 00:00", "Doing"
RELEASED = Status("7", "Released", "done")
START = "03-04 09:00"
CLOSE = "03-06 17:00"
SPRINT = {"id": "1", "state": "closed", "started_at": at(START), "completed_at": at(CLOSE)}
IN_SPRINT = {"sprint_ids": ["1"]}
ISSUES = [
    issue("A-1", *STARTED, "03-05 00:01:01", "Review", closed="03-05 00:00"),
    issue("A-2", *STARTED, "03-03 00:00", "Done", closed="03-03 00:00"),
    issue("A-3", *STARTED, "03-04 00:00", "Done", "03-05 00:00", RELEASED, closed="03-04 00:00"),
    # These finish by status.
    issue("S-1", *STARTED, "03-04 00:00", Status("99", "No longer listed"), "03-05 00:00", "Done"),
    issue("S-2", *STARTED, now="Done", closed="03-05 00:00"),
    # Flagged until after it was done.
    through("P-1", changes=[flag("03-04 00:00", True), flag("03-10 00:00", False)]),
    # Flagged at the instant at which it leaves Blocked.
    issue("P-2", *STARTED, "03-04 00:00", "Blocked", "03-05 00:00", "Doing",
          changes=[flag("03-05 00:00", True), flag("03-06 00:00", False)]),
    # Blocked twice under one flag.
    issue("P-3", *STARTED, "03-04 00:00", "Blocked", "03-04 12:00", "Doing", "03-05 00:00", "Blocked",
          "03-05 12:00", "Doing", changes=[flag("03-03 00:00", True), flag("03-06 00:00", False)]),
    issue("M-1", *STARTED, changes=[change(START, "sprint", "1", None)]),
    issue("M-2", *STARTED, **IN_SPRINT, changes=[change(CLOSE, "sprint", None, "1")]),
    issue("M-3", *STARTED, changes=[change(CLOSE, "sprint", "1", None)]),
    issue("M-4", *STARTED, **IN_SPRINT, story_points=2,
          changes=[change(START, "story_points", 8, 3), change(CLOSE, "story_points", 3, 2)]),
    issue("M-5", *STARTED, "03-04 00:00", "Done", "03-05 00:00", "Doing", "03-06 00:00", "Done", **IN_SPRINT),
]  # fmt: skip


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boundaries")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(*ISSUES, listed(RELEASED), {"sprints": [SPRINT | {"planned_end_at": at("03-05 17:00")}]})
        transform(blocked="Blocked", overrides=[{"projects": "S", "finished_by": "status"}])
    return lambda sql: query(folder / "flow.duckdb", sql)


def test_a_move_just_over_a_minute_after_the_resolution_date_opens_the_issue_again(found):
    assert found("select closed_at, doubt from fct_issues where issue_id = 'A-1'") == [(None, "open_again")]


def test_work_resolved_in_the_instant_that_it_started_raises_no_doubt(found):
    assert found("select cycle_business_days, doubt from fct_issues where issue_id = 'A-2'") == [(0, None)]


def test_a_move_between_done_statuses_is_no_reopening(found):
    assert found("select reopens from flow_rework where issue_id = 'A-3'") == [(0,)]


def test_finishing_by_status_passes_over_an_unknown_status_and_takes_the_date_where_the_history_lacks_the_move(found):
    assert found("select cycle_business_days from fct_issues where project_key = 'S'") == [(2,), (2,)]


def test_blocked_spells_end_with_the_issue_and_join_where_they_touch_or_overlap(found):
    spells = "select issue_id, day(began_at), day(ended_at), blocked_business_days from fct_blocked_spells order by 1"
    assert found(spells) == [("P-1", 4, 5, 1), ("P-2", 4, 6, 2), ("P-3", 3, 6, 3)]


def test_a_change_at_the_very_start_or_close_of_a_sprint_counts_as_made(found):
    columns = "issue_id, is_committed, is_added, outcome, points_at_start, points_at_end"
    assert found(f"select {columns} from flow_sprint_issues order by 1") == [
        ("M-2", False, True, "not_completed", None, None),
        ("M-3", True, False, "removed", None, None),
        ("M-4", True, False, "not_completed", 3, 2),
        ("M-5", False, False, "completed", None, None),
    ]


@pytest.mark.slow
def test_a_window_west_of_utc_that_lacks_a_day_of_each_week_and_ends_before_the_sync():
    store(through("A-1"), issue("A-2", "03-02 00:00", "03-17 00:00", "Doing"))
    transform(timezone="America/Los_Angeles", window_start="2026-03-03", window_end="2026-03-15")
    assert rows("from flow_weeks order by 1") == [(date(2026, 3, 2), True), (date(2026, 3, 9), True)]
    assert rows("select 24 * lead_business_days from flow_cohort") == [(64,)]  # From Sunday to Wednesday, 16:00.
    assert rows("select age_business_days from flow_aging_wip") == [(1,)]


def test_the_window_begins_when_every_project_is_covered():
    store(through("A-1"), covered=("03-02 00:00", "03-12 00:00"), projects="A", run="1")
    store(through("B-1", closed="03-10 00:00"), covered=("03-09 00:00", "03-18 00:00"), run="2")
    transform()
    assert rows("select issue_id, day(window_start) from flow_cohort, flow_sync") == [("B-1", 9)]
