"""The dates of epics and versions, against answers worked by hand."""

import itertools
from datetime import date

import pytest
from harness import query

LINGERING = "Not within a year, allowing for its last issues to linger."


@pytest.fixture
def scope(database):
    """`scope(scope_id, columns)` gives a row for each confidence."""

    def select(scope_id, columns):
        own_rows = f"from flow_scope_forecast where scope_id = '{scope_id}' order by confidence"
        return query(database, f"select {columns} {own_rows}")

    return select


@pytest.mark.parametrize("scope_id", ["PLAN-1", "PLAN-4", "7"])
def test_a_steady_epic_or_version_finishes_at_its_own_pace(scope, scope_id):
    assert scope(scope_id, "remaining, issues_per_week, added_per_week, steadiness")[0] == (12, 4, 0, 1)
    # 12 issues at 4 a week are 15 working days. They begin on Monday 7 December, and 25 December is a holiday.
    day = date(2026, 12, 28)
    assert scope(scope_id, "assumption, finish_day, fixed_scope_finish_day, reason")[0] == (
        "fixed_scope",
        day,
        day,
        None,
    )
    days = [day for (day,) in scope(scope_id, "finish_day")]
    assert all(earlier < later for earlier, later in itertools.pairwise(days))
    assert days[-1] < date(2027, 2, 15)


def test_closing_work_at_the_end_of_each_sprint_is_steady(scope):
    [(steadiness, day)] = scope("PLAN-10", "steadiness, finish_day")[2:3]
    assert steadiness > 0.85
    assert day < date(2027, 1, 31)


def test_issues_that_wait_while_newer_ones_are_finished_linger(scope):
    # They are 8.96 weeks old, so at even odds a version's wait is 0.7 * 9.96 weeks: 34.9 working days.
    # Half an issue of 12.5 is left after 4 waits, since (1 + 4) squared is 25. Two and a half are left after 1.24.
    # At 70% the odds are 7 to 3, and at 85% they are 17 to 3. The wait is that much longer.
    assert scope("9", "steadiness, fixed_scope_finish_day, most_issues, most_finish_day") == [
        (0, date(2027, 6, 21), 10, date(2027, 2, 5)),
        (0, None, 10, date(2027, 4, 27)),
        (0, None, 10, date(2027, 11, 15)),
        (0, None, 10, None),
    ]


def test_the_last_issues_after_a_burst_get_no_date_from_its_pace_unless_they_are_new(scope):
    [(pace, *rest)] = set(scope("PLAN-8", "issues_per_week, finish_day, reason"))
    assert pace > 2
    assert rest == [None, LINGERING]
    # An epic's wait is 8 * 1.96 weeks, and two issues take 1.24 waits: 97.1 working days.
    assert scope("PLAN-9", "fixed_scope_finish_day")[0] == (date(2027, 4, 22),)


def test_a_confidence_up_to_the_steadiness_needs_no_wait(scope):
    # Its fortnights weigh 1, 0.84, 0.71 and 0.59, and fell by 6, 6, 6 and 7: 19.5 in all.
    # 8 a fortnight would give 25.1, and 8 + 3 more are expected. So it shows 54%: 0.79 of the way from 30 to 60.
    rows = scope("PLAN-2", "round(steadiness, 2), fixed_scope_finish_day < date '2027-01-15'")
    assert rows == [(0.79, True), (0.79, True), (0.79, None), (0.79, None)]


def test_a_growing_scope_finishes_later_or_never(scope):
    columns = "added_per_week, assumption, finish_day, fixed_scope_finish_day, reason"
    # 12 issues at 4 - 1 a week are 20 working days.
    assert scope("PLAN-2", columns)[0] == (1, "growing_scope", date(2027, 1, 4), date(2026, 12, 28), None)
    never = "Issues are added as fast as they are finished, or faster."
    assert scope("9", columns)[0] == (4, "growing_scope", None, date(2027, 6, 21), never)


def test_only_what_is_left_now_is_promised(database):
    days = "select max(at_least), max(to_finish) from flow_scope_forecast_days where scope_id = '{}' and day < '{}'"
    assert query(database, days.format("PLAN-1", "2027-02-15")) == [(12, 12)]
    assert query(database, days.format("PLAN-2", "2027-02-15")) == [(12, 22)]


def test_more_time_never_gives_less_and_more_confidence_never_gives_more(database):
    broken = """
        select * from flow_scope_forecast_days
        qualify at_least < lag(at_least) over (partition by kind, scope_id, confidence order by day)
            or at_least > lag(at_least) over (partition by kind, scope_id, day order by confidence)
    """
    assert query(database, broken) == []


def test_a_stalled_or_unstarted_epic_gets_no_date_and_a_finished_one_no_row(scope):
    for scope_id, cause in ("PLAN-5", "last 4 whole weeks"), ("PLAN-6", "on record"):
        [(*nothing, reason)] = set(scope(scope_id, "assumption, finish_day, fixed_scope_finish_day, reason"))
        assert nothing == [None, None, None]
        assert cause in reason
    assert scope("PLAN-7", "*") == []


def test_the_command_names_the_assumption_behind_a_date(ask):
    growing = ask("--epic", "PLAN-2")
    assert growing[1] == "Left: 12 issues. Its scope grows by 1.0 issues a week."
    assert growing[5].startswith("Finished, if it keeps growing Mon 2027-01-04")
    assert growing[6].startswith("Finished, if nothing is added Mon 2026-12-28")
    steady = ask("--epic", "PLAN-1")
    assert steady[1] == "Left: 12 issues. Its scope is not growing."
    assert steady[-1].startswith("It has burned down steadily")
    assert ask("--epic", "PLAN-7")[1] == "No work is left in it."


def test_the_command_gives_a_date_for_most_of_what_lingers(ask):
    lines = ask("--version", "Release 2.0", "--issues", "10")
    days = "Fri 2027-02-05 Tue 2027-04-27 Mon 2027-11-15 not within a year"
    assert f"Most of it: 10 of the 12 {days}" in lines
    assert f"10 issues by {days}" in lines
    assert "allow for its last issues to linger" in lines[-2]
    assert not any(line.startswith("Most of it") for line in ask("--epic", "PLAN-9"))
