"""Each view against answers worked by hand. The extract covers Monday 2 March to Wednesday 18 March 2026, 00:00."""

from datetime import date

import pytest
from builders import Status, issue, query, transform
from extracts import store
from harness import ROOT

from tap_jira_flow.model.schemas import SCHEMAS

ISSUES = [
    # Lead 4, cycle 3, of which 1 blocked.
    issue("A-1", "03-02 00:00", "03-03 00:00", "Doing", "03-04 00:00", "Blocked", "03-05 00:00", "Doing",
          "03-06 00:00", "Done", closed="03-06 00:00", team="Red"),
    # Reopened. Lead 7.5, cycle 6.5.
    issue("A-2", "03-02 00:00", "03-03 00:00", "Doing", "03-04 00:00", "Done", "03-10 00:00", "Doing",
          "03-11 12:00", "Done", closed="03-11 12:00", kind="Bug"),
    # Never started. Lead 1.
    issue("A-3", "03-16 00:00", "03-17 00:00", "Done", closed="03-17 00:00", resolution="Won't Do"),
    # In progress for 3 business days.
    issue("B-1", "03-09 00:00", "03-13 00:00", "Doing", "03-16 00:00", "Review", team="Red"),
    # Done, with no resolution date.
    issue("B-2", "03-09 00:00", "03-10 00:00", "Doing", "03-12 00:00", "Done"),
    # Resolved before the window.
    issue("B-3", "02-02 00:00", "02-03 00:00", "Doing", "02-04 00:00", "Done", closed="02-04 00:00"),
]  # fmt: skip
WEEKS = [date(2026, 3, day) for day in (2, 9, 16)]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("views")
        patch.chdir(folder)
        store(*ISSUES)
        transform(waiting=["blocked"])
    return lambda sql: query(folder / "flow.duckdb", sql)


def test_only_the_two_contract_relations_hold_issues_and_every_flow_relation_is_a_view(rows):
    kinds = rows(
        "select distinct table_name[:4], table_type from information_schema.tables where table_name ~ '(flow|jira)_.*'"
    )
    assert sorted(kinds) == [("flow", "VIEW"), ("jira", "BASE TABLE")]


def test_the_docs_give_the_grain_of_every_stream_and_relation(rows):
    page = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    names = [name for (name,) in rows("show tables") if name.startswith(("jira_", "fct_", "flow_"))]
    assert [name for name in [*names, *SCHEMAS] if f"| `{name}` |" not in page] == []


def test_every_view_can_be_read_once_the_scratch_tables_are_gone(rows):
    views = [name for (name,) in rows("select view_name from duckdb_views() where not internal")]
    assert len([rows(f"select count(*) from {name}") for name in views]) > 30


def test_cohort(rows):
    found = rows(
        "select issue_key, lead_business_days, cycle_business_days, day(started_at) from flow_cohort order by 1"
    )
    assert found == [("A-1", 4, 3, 3), ("A-2", 7.5, 6.5, 3), ("A-3", 1, None, None)]


def test_summary(rows):
    columns = (
        "resolved, started, started_coverage, cycle_mean_business_days, cycle_p50_business_days, lead_p85_business_days"
    )
    assert rows(f"select breakdown, value, {columns} from flow_summary order by all") == [
        ("all", "all", 3, 2, 1, 4.75, 3, 7.5),
        ("issue_type", "Bug", 1, 1, 1, 6.5, 6.5, 7.5),
        ("issue_type", "Story", 2, 1, 1, 3, 3, 4),
        ("month", "2026-03-01", 3, 2, 1, 4.75, 3, 7.5),
        ("project", "A", 3, 2, 1, 4.75, 3, 7.5),
        ("week", "2026-03-02", 1, 1, 1, 3, 3, 4),
        ("week", "2026-03-09", 1, 1, 1, 6.5, 6.5, 7.5),
        ("week", "2026-03-16", 1, 0, None, None, None, 1),
    ]


def test_throughput_has_empty_weeks_and_marks_partial_ones(rows):
    assert rows("from flow_weeks order by 1") == list(zip(WEEKS, (False, False, True), strict=True))
    assert rows(
        "select project_key, issue_type, list(resolved order by week_start), count_if(is_partial)"
        " from flow_throughput group by all order by all"
    ) == [("A", "Bug", [0, 1, 0], 1), ("A", "Story", [1, 0, 1], 1), ("B", "Story", [0, 0, 0], 1)]
    assert rows("select week_start, resolved from flow_team_throughput where team = 'Red'") == [(WEEKS[0], 1)]


def test_aging_wip(rows):
    assert rows("select issue_id, status, age_business_days from flow_aging_wip") == [("B-1", "Review", 3)]


def test_daily_wip(rows):
    found = rows("select sum(wip) from flow_daily_wip group by day order by day")
    assert [wip for (wip,) in found] == [0, 2, 1, 1, 0, 0, 0, 0, 2, 1, 0, 1, 1, 1, 1, 1]
    assert rows("select day(day), wip_change from flow_wip_changes where issue_type = 'Bug' order by 1") == [
        (3, 1),
        (4, -1),
        (10, 1),
        (11, -1),
    ]


def test_cumulative_flow_counts_each_issue_where_it_is(rows):
    assert rows("select list(status order by stage_order) from flow_stages") == [
        (["To Do", "Doing", "Blocked", "Review", "Done"],)
    ]
    on_day = (
        "select status, sum(issues) from flow_cumulative_flow where day(day) = {} and issues > 0 group by 1 order by 1"
    ).format
    assert rows(on_day(4)) == [("Blocked", 1), ("Done", 1)]
    assert rows(on_day(5)) == [("Doing", 1), ("Done", 1)]
    assert rows(on_day(10)) == [("Doing", 2), ("Done", 1), ("To Do", 1)]
    assert rows(on_day(17)) == [("Done", 4), ("Review", 1)]
    assert rows("select sum(issue_change) from flow_stage_changes") == [(5,)]


def test_time_in_status_is_in_calendar_hours_summed_over_visits(rows):
    assert rows(
        "select issue_key, status, visits, is_current, status_hours from flow_time_in_status"
        " where issue_key in ('A-2', 'B-1') order by all"
    ) == [
        ("A-2", "Doing", 2, False, 60),
        ("A-2", "Done", 2, True, 144),
        ("A-2", "To Do", 1, False, 24),
        ("B-1", "Doing", 1, False, 72),
        ("B-1", "Review", 1, True, 48),
        ("B-1", "To Do", 1, False, 96),
    ]
    assert rows(
        "select status, issues, p50_status_hours, p85_status_hours from flow_status_slices"
        " where coalesce(project_key, team, issue_type) is null order by all"
    ) == [("Blocked", 1, 24, 24), ("Doing", 2, 48, 60), ("To Do", 3, 24, 24)]


def test_rework(rows):
    found = rows(
        "select issue_key, reopens, repeat_visits from flow_rework where reopens + repeat_visits > 0 order by 1"
    )
    assert found == [("A-1", 0, 1), ("A-2", 1, 2)]


def test_efficiency(rows):
    found = rows("select issue_key, waiting_business_days, round(flow_efficiency, 3) from flow_efficiency order by 1")
    assert found == [("A-1", 1, 0.667), ("A-2", 0, 1)]


def test_distribution(rows):
    found = rows("select clock, up_to_business_days, issues from flow_distribution order by all")
    assert found == [("cycle", 3, 1), ("cycle", 7, 1), ("lead", 1, 1), ("lead", 4, 1), ("lead", 8, 1)]


def test_periods_and_slices_compare_whole_weeks_only(rows):
    found = rows("select period, day(first_day), day(last_day), weeks from flow_periods order by all")
    assert found == [("previous", 2, 8, 1), ("recent", 9, 15, 1), ("window", 2, 17, None)]
    columns = (
        "period, resolved, resolved_per_week, cycle_p85_business_days, wip_at_end,"
        " round(flow_efficiency, 3), reopened_share"
    )
    assert rows(
        f"select {columns} from flow_slices where coalesce(project_key, team, issue_type) is null order by 1"
    ) == [
        ("previous", 1, 1, 3, 0, 0.667, 0),
        ("recent", 1, 1, 6.5, 1, 1, 1),
        ("window", 3, None, 6.5, 1, 0.895, 1 / 3),
    ]
    red = "period = 'window' and team = 'Red' and coalesce(project_key, issue_type) is null"
    assert rows(f"select resolved, lead_p50_business_days, wip_at_end from flow_slices where {red}") == [(1, 4, 1)]


@pytest.mark.slow
def test_each_data_quality_finding_names_its_issue():
    started = "03-03 00:00", "Doing"
    store(
        issue("Q-0", "03-02 00:00", *started, "03-04 00:00", "Done", closed="03-04 00:00"),
        issue("Q-1", "03-02 00:00", "03-04 00:00", "Done", closed="03-04 00:00"),
        issue("Q-2", "03-02 00:00", *started, "03-04 00:00", "Done"),
        issue("Q-3", "03-02 00:00", *started, closed="03-02 23:59:30"),
        issue("Q-4", "03-02 00:00", first="Done", closed="03-04 00:00"),
        issue("Q-5", "03-02 00:00", *started, history_is_broken=True),
        issue("Q-6", "03-02 00:00", *started, now="Review"),
        issue("Q-7", "03-03 00:00", *started, history_precedes_creation=True),
        issue("Q-8", "03-02 00:00", *started, first=Status("99", "Triage")),
    )
    transform()
    assert query("flow.duckdb", "select issue_key, finding from flow_data_quality order by all") == [
        ("Q-1", "resolved_without_start"),
        ("Q-2", "done_without_resolution_date"),
        ("Q-3", "resolved_before_start"),
        ("Q-3", "resolved_but_not_done"),
        ("Q-4", "missing_history"),
        ("Q-4", "resolved_without_start"),
        ("Q-5", "broken_history"),
        ("Q-6", "mismatched_history"),
        ("Q-7", "history_before_creation"),
        ("Q-8", "unknown_status"),
    ]
    assert query("flow.duckdb", "from flow_efficiency") == []


@pytest.mark.slow
def test_exclusions_leave_the_measures_but_not_the_contract_relations():
    store(*ISSUES)
    verdict = transform(exclude_resolutions=["won't do", "Duplicat"], exclude_issue_types="BUG")
    assert query("flow.duckdb", "select issue_key, (select count(*) from jira_issues) from flow_cohort") == [("A-1", 6)]
    assert verdict.warnings == ['exclude_resolutions: no issue has "Duplicat".']
