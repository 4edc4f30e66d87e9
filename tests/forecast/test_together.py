"""Several slices forecast together."""

import pytest
from harness import query

from tap_jira_flow.warehouse.together import Slice, basis_together, forecast_together


def projects(*keys):
    return [Slice(key) for key in keys]


def in_12_weeks(database, slices):
    found = query(database, f"select at_least from ({forecast_together(slices)}) where weeks = 12 order by confidence")
    return [count for (count,) in found]


def assert_is_own(database, slices, own):
    condition = "(project_key, team, issue_type) is not distinct from ({}, {}, {})".format(
        *(f"'{value}'" if value else "null" for value in own)
    )
    published = f"""
        select weeks, null, confidence, at_least from flow_forecast where {condition}
        union all select null, day, confidence, at_least from flow_forecast_days where {condition}
    """
    assert query(database, f"from ({forecast_together(slices)}) order by all") == query(
        database, f"from ({published}) order by all"
    )
    assert query(database, f"select finished, reason from ({basis_together(slices)})") == query(
        database, f"select finished, reason from flow_forecast_basis where {condition}"
    )


@pytest.mark.parametrize("project", ["XMAS", "MIXED", "UNEVEN", "RARE", "FEW", "DORMANT", "OLD"])
def test_one_slice_gets_its_own_forecast(database, project):
    assert_is_own(database, projects(project), Slice(project))


def test_slices_that_make_up_another_get_its_forecast(database):
    every_project = [Slice(key) for (key,) in query(database, "select distinct project_key from fct_issues")]
    assert_is_own(database, every_project, Slice())
    assert_is_own(database, [Slice(team="Haifa"), Slice(team="O'Neill")], Slice("MIXED"))


def test_paces_add_and_two_teams_promise_more_than_their_promises_added_up(database):
    # Each has 120 issues ahead. Their roots' variances are 1.553 and, for LONG's 60, 0.727.
    # 120 * 1.553 and 60 * 0.727 have the sum 229.9, and their roots' sum squared is 410.2.
    # So the spread is the root of (0.7 * 229.9 + 0.3 * 410.2) / 180, which is 1.256, around the root of 180.
    together = in_12_weeks(database, projects("STEADY", "LONG"))
    assert together == [180, 163, 147, 129]
    assert together[2] > in_12_weeks(database, projects("STEADY"))[2] + in_12_weeks(database, projects("LONG"))[2]


def test_each_member_keeps_its_calendar(database):
    days = f"select at_least from ({forecast_together(projects('STEADY', 'XMAS'))}) where confidence = 50"
    found = query(database, f"{days} and day between '2026-12-22' and '2026-12-26' order by day")
    assert found == [(47,), (51,), (53,), (55,), (55,)]


def test_a_member_with_too_little_history_counts_over_the_longest(database):
    # NEW finished 20 in its two weeks, and STEADY has 20 weeks. IDLE and OLD finished nothing in them.
    slices = projects("STEADY", "NEW", "IDLE", "OLD")
    assert query(database, f"select finished, issues_per_week from ({basis_together(slices)})") == [(220, 11)]
    assert in_12_weeks(database, slices)[0] == 132


def test_members_that_are_too_small_alone_may_be_enough_together(database):
    assert in_12_weeks(database, projects("NEW", "FEW"))[0] == 72


@pytest.mark.parametrize("keys", [("DORMANT", "FEW"), ("DORMANT", "NEW"), ("IDLE",), ("IDLE", "OLD"), ("NOPE",)])
def test_with_too_little_together_there_is_a_reason_and_no_rows(database, keys):
    [(reason,)] = query(database, f"select reason from ({basis_together(projects(*keys))})")
    assert reason
    assert in_12_weeks(database, projects(*keys)) == []
