"""The forecast's relations, against answers worked by hand."""

from datetime import date, timedelta

import pytest
from builders import at, rows, transform
from extracts import store
from forecast_site import COVERED, finished
from harness import query


@pytest.fixture
def of(database):
    """`of(project, "columns from relation", condition)` gives the rows of a project, or of a team in it."""

    def select(project, selection, condition="true", team=None):
        own = f"project_key = '{project}' and issue_type is null and coalesce(team, '') = '{team or ''}'"
        return query(database, f"select {selection} where {own} and {condition} order by all")

    return select


def in_weeks(of, project, weeks):
    return [count for _, count in of(project, "confidence, at_least from flow_forecast", f"weeks = {weeks}")]


def likeliest_by_day(of, project, team=None):
    found = of(project, "day, at_least from flow_forecast_days", "confidence = 50", team)
    return {f"{day:%m-%d}": count for day, count in found if day.year == 2026}


def test_a_steady_team_gets_its_pace_and_a_spread_worked_by_hand(of):
    # 20 weeks of 10. The weights add up to 10.35 and their squares to 6.62, so the pace's error is 0.062.
    # Nothing varied, so a week's variance is 10 + 60 over 1 + 10.35 / 4 blocks: 19.5, or 0.488 for the root.
    # In 12 weeks the root is 10.954, and its spread is the root of 0.488 * (1 + 12 * (0.062 + 0.12)): 1.246.
    assert in_weeks(of, "STEADY", 12) == [120, 106, 93, 79]
    basis = "history_from, history_weeks, finished, issues_per_week, reason from flow_forecast_basis"
    assert of("STEADY", basis) == [(date(2026, 7, 20), 20, 200, 10, None)]
    assert of("STEADY", "count(*), min(weeks), max(weeks) from flow_forecast") == [(208, 1, 52)]


def test_short_and_uneven_histories_promise_less(of):
    steady = in_weeks(of, "STEADY", 12)[2]
    assert in_weeks(of, "YOUNG", 12)[2] < steady - 10
    assert in_weeks(of, "UNEVEN", 12)[2] < steady - 10


def test_a_bulk_closure_does_not_set_the_pace_but_monthly_releases_do(of):
    # The week of 200 counts as 15, and has 9% of the weight.
    assert of("BULK", "round(issues_per_week, 1) from flow_forecast_basis") == [(10.5,)]
    # Just after a release the pace is at its highest.
    assert 110 < in_weeks(of, "MONTHLY", 12)[0] < 140
    assert in_weeks(of, "MONTHLY", 12)[2] > 85


def test_the_day_of_the_sync_counts_from_the_sync(of):
    # 2 a day, and three quarters of Monday are left.
    by_day = likeliest_by_day(of, "STEADY")
    assert [by_day[f"12-{day:02}"] for day in range(7, 15)] == [2, 4, 6, 8, 10, 10, 10, 12]
    assert of("STEADY", "at_least, ends_at = '2026-12-14 06:00Z' from flow_forecast", "weeks = 1")[-1] == (10, True)


def test_holidays_behind_are_not_slow_weeks_and_holidays_ahead_finish_nothing(of):
    assert of("XMAS", "history_weeks, issues_per_week from flow_forecast_basis") == [(19, 10)]
    by_day = likeliest_by_day(of, "XMAS")
    assert [by_day[f"12-{day}"] for day in range(22, 29)] == [24, 26, 26, 26, 26, 26, 28]
    assert in_weeks(of, "XMAS", 4)[0] == in_weeks(of, "STEADY", 4)[0] - 4


def test_a_team_has_its_own_calendar_and_a_slice_blends_those_of_its_teams(of):
    haifa = likeliest_by_day(of, "MIXED", "Haifa")
    assert [haifa[f"12-{day}"] - haifa["12-10"] for day in (11, 12, 13)] == [0, 0, 1]
    both = likeliest_by_day(of, "MIXED")
    assert [both[f"12-{day}"] - both["12-10"] for day in (11, 12, 13)] == [3, 3, 4]


@pytest.mark.parametrize("project", ["TODO", "STRAY", "REVIVED"])
def test_history_starts_when_work_does(of, project):
    assert of(project, "history_from, issues_per_week from flow_forecast_basis") == [(date(2026, 11, 16), 10)]
    assert in_weeks(of, project, 2) == in_weeks(of, "YOUNG", 2)
    assert in_weeks(of, project, 2)[0] == 20


@pytest.mark.parametrize(
    ("project", "cause"),
    [("NEW", "3 whole weeks"), ("FEW", "5 issues"), ("DORMANT", "last 13 whole weeks"), ("OLD", "on record")],
)
def test_too_little_history_gives_a_reason_and_no_rows(of, project, cause):
    [(reason,)] = of(project, "reason from flow_forecast_basis")
    assert cause in reason
    assert of(project, "* from flow_forecast") == of(project, "* from flow_forecast_days") == []


def test_the_window_changes_nothing_and_only_whole_covered_weeks_count():
    # The extracts begin on a Wednesday, and end on a Wednesday that has been busy.
    store(*finished("A", [1] * 10 + [10] * 5 + [40]), covered=("10-21 00:00", "12-02 18:00"))
    transform(window_start="2026-01-01", window_end="2026-11-01")
    whole = "project_key is null and team is null and issue_type is null"
    assert rows(f"select history_from, finished, issues_per_week from flow_forecast_basis where {whole}") == [
        (date(2026, 10, 26), 50, 10)
    ]
    assert rows("select min(day), count(distinct day) from flow_forecast_days") == [(date(2026, 12, 2), 365)]
    assert rows("select max(at_least) from flow_forecast where weeks = 52") == [(520,)]


def test_more_time_never_gives_less_and_more_confidence_never_gives_more(database):
    for relation, time in ("flow_forecast", "weeks"), ("flow_forecast_days", "day"):
        slice_ = "project_key, team, issue_type"
        broken = f"""
            select * from {relation}
            qualify at_least < lag(at_least) over (partition by {slice_}, confidence order by {time})
                or at_least > lag(at_least) over (partition by {slice_}, {time} order by confidence)
        """
        assert query(database, broken) == []


def test_the_back_test_counts_only_what_could_fail_and_judges_only_on_enough(of):
    back_test = "confidence, trials, held, verdict from flow_forecast_backtest"
    # 48 weeks give 11 spans of four weeks after the first.
    assert of("LONG", back_test) == [
        (50, 11, 11, "cautious"),
        (70, 11, 11, "cautious"),
        (85, 11, 11, "held"),
        (95, 11, 11, "held"),
    ]
    assert of("STEADY", back_test)[2] == (85, 4, 4, None)
    assert of("FADING", back_test)[0] == (50, 11, 0, "overconfident")
    assert in_weeks(of, "RARE", 4)[3] == 0
    assert [confidence for confidence, *_ in of("RARE", back_test)] == [50, 70, 85]
    assert of("YOUNG", back_test) == []


def test_a_back_test_is_the_forecast_that_was_made_then(database):
    made_then = "at_least from int_forecast_curves where project_key = 'FADING' and team is null and issue_type is null"
    expected = query(database, f"select confidence, {made_then} and origin = 8 order by 1")
    history = [round(30 * 0.95**week) for week in range(40)]
    store(*finished("A", history + [0] * 8), covered=(COVERED[0], at("12-07 00:00") - timedelta(weeks=8)))
    transform()
    assert rows("select distinct confidence, at_least from flow_forecast where weeks = 4 order by 1") == expected
