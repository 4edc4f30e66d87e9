"""Each issue's chance, on sites whose past is known by construction. The last sync is on Monday 7 December 2026."""

import itertools
import math
from datetime import timedelta

import pytest
from builders import at, flag, issue, rows, transform
from extracts import store
from harness import query

MONDAY = at("12-07 00:00")
YEAR = MONDAY - timedelta(weeks=60), MONDAY
_numbers = itertools.count(100)


def friday(weeks_ago):
    return MONDAY - timedelta(weeks=weeks_ago, days=2, hours=12)


def started(project, weeks_ago, takes_weeks, status="Doing", **columns):
    """Started on the Friday before a Monday, and finished on a later Friday, if that has come."""
    key = f"{project}-{next(_numbers)}"
    began = friday(weeks_ago)
    if takes_weeks > weeks_ago:
        return issue(key, began, began, status, **columns)
    closed = friday(weeks_ago - takes_weeks)
    return issue(key, began, began, status, closed, "Done", closed=closed, **columns)


def every_week(project, times, **columns):
    return [started(project, weeks_ago, takes, **columns) for weeks_ago in range(56) for takes in times]


@pytest.fixture(scope="module")
def chance(tmp_path_factory):
    """`chance(project, weeks)` is that of the project's newest open issues."""
    folder = tmp_path_factory.mktemp("chances")
    dropped = [each for each in every_week("DROPS", [1] * 4, resolution="Won't Do") if each["issues"][0]["closed_at"]]
    flagged = [started("FLAGS", ago, 99, changes=[flag(friday(ago), True)], is_flagged=True) for ago in range(56)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(
            *every_week("QUICK", [1] * 8),
            *every_week("HALF", [1] * 4 + [99] * 4),
            *every_week("STAGES", [1] * 4),
            *every_week("STAGES", [8] * 4, status="Review"),
            *every_week("DROPS", [1] * 4),
            *dropped,
            *every_week("FLAGS", [1] * 4),
            *flagged,
            *every_week("AWAY", [1] * 8),
            started("NEW", 0, 99),
            covered=YEAR,
        )
        week_off = [f"2026-12-{day:02}" for day in range(7, 12)]
        transform(
            started=["Doing", "Review"],
            exclude_resolutions=["Won't Do"],
            overrides=[{"projects": ["AWAY"], "holidays": week_off}],
        )

    def look_up(project, weeks, where="true", column="chance"):
        [(found,)] = query(
            folder / "flow.duckdb",
            f"""select arg_max({column}, created) from flow_issue_forecast join fct_issues using (issue_id, project_key)
            where project_key = '{project}' and weeks = {weeks} and {where}""",
        )
        return found

    return look_up


def test_each_project_learns_how_its_own_issues_end(chance):
    assert chance("QUICK", 2) > 0.8
    assert 0.35 < chance("HALF", 4) < 0.65
    assert chance("HALF", 26) < 0.75


def test_an_issue_that_stands_still_has_less_chance_than_a_fresh_one(chance):
    assert chance("HALF", 12, "created < '2026-09-01'") < 0.1


def test_the_status_and_a_flag_count(chance):
    assert chance("STAGES", 1, "status = 'Doing'") > 2 * chance("STAGES", 1, "status = 'Review'")
    assert chance("FLAGS", 4, "is_flagged is null") > 3 * chance("FLAGS", 4, "is_flagged")


def test_a_project_with_no_past_borrows_the_sites(chance):
    assert chance("HALF", 2) - 0.1 < chance("NEW", 2) < chance("QUICK", 2)


def test_dropped_work_ends_but_is_not_finished(chance):
    assert chance("DROPS", 4, column="chance_ended") > 0.8
    assert chance("DROPS", 4) / chance("DROPS", 4, column="chance_ended") == pytest.approx(0.5, abs=0.03)


def test_a_week_off_finishes_nothing(chance):
    assert chance("AWAY", 1) == 0
    assert chance("AWAY", 2) == pytest.approx(chance("QUICK", 1), abs=0.01)


@pytest.mark.slow
def test_a_new_site_has_the_defaults_and_learns_nothing_from_the_issues_that_lingered_before_it():
    survivors = [started("WEB", weeks_ago, 99) for weeks_ago in range(10, 50)]
    store(issue("WEB-1", MONDAY, MONDAY, "Doing"), *survivors, covered=(MONDAY - timedelta(days=3), MONDAY))
    transform()
    found = rows("select weeks, chance from flow_issue_forecast where issue_key = 'WEB-1' and weeks in (1, 4, 26)")
    endings = {weeks: 1.15 * 0.8 * math.log((2 + weeks) / 2) for weeks in (1, 4, 26)}
    assert dict(found) == pytest.approx({weeks: rate / (1 + rate) for weeks, rate in endings.items()}, abs=1e-5)
    assert rows("from flow_issue_backtest") == []


@pytest.mark.slow
def test_a_back_test_knows_nothing_of_what_came_after(tmp_path, monkeypatch):
    """The two sites are alike until three weeks ago, when one of them closed all that was open."""
    tests = {}
    for name, longest in ("same", 99), ("swept", 0):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        times = [(ago, takes) for ago in range(4, 56) for takes in (1, 2, max(longest, ago - 2))]
        store(*(started("WEB", ago, takes) for ago, takes in times), covered=YEAR)
        transform()
        tests[name] = rows("select band, cases, said, happened from flow_issue_backtest order by band")
    assert [row[:3] for row in tests["same"]] == [row[:3] for row in tests["swept"]]
    assert tests["swept"][0][3] > tests["same"][0][3]
