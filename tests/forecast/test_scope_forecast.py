"""Epics, versions and sprints follow from their issues' chances."""

import math
from datetime import date, timedelta

import pytest
from builders import change, issue, transform
from extracts import store
from harness import query
from test_chances import MONDAY, YEAR, every_week, friday, started


def epic(key, due_date, *members):
    yield issue(key, friday(60), issue_level="epic", due_date=due_date)
    for member in members:
        member["issues"][0]["parent_key"] = key
        yield member


def fresh(count, **columns):
    return [started("WEB", 0, 99, **columns) for _ in range(count)]


def finishing(per_week):
    """Planned ten weeks ago, and finished over the last eight."""
    for number in range(8 * per_week):
        closed = friday(number % 8)
        yield issue(f"WEB-{next(_planned)}", friday(10), friday(10), "Doing", closed, "Done", closed=closed)


_planned = iter(range(90_000, 99_000))


@pytest.fixture(scope="module")
def select(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outlook")
    in_sprint = {"sprint_ids": ["5"], "sprint": "Sprint 5"}
    sprint = {"id": "5", "name": "Sprint 5", "state": "active", "started_at": MONDAY - timedelta(days=1)}
    dropped = [started("WEB", 3, 1, resolution="Won't Do") for _ in range(4)]
    moved_in = [started("WEB", 9, 99, changes=[change(friday(2), "parent_key", None, "WEB-6")]) for _ in range(4)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(
            *every_week("WEB", [1, 1, 1, 2, 2, 3]),
            *(started("WEB", ago, takes, parent_key=f"PAST-{ago}") for ago in range(3, 56) for takes in (1, 1, 2, 3)),
            *(started("WEB", weeks_ago, 99) for weeks_ago in range(20, 56, 3)),
            *epic("WEB-1", "2026-12-18", *fresh(1)),
            *epic("WEB-2", "2026-12-18", *fresh(6)),
            *epic("WEB-3", "2026-12-18", *fresh(5), issue("WEB-9", friday(30), friday(30), "Doing")),
            *epic("WEB-4", "2026-12-01", *fresh(2)),
            *epic("WEB-5", None, *finishing(2), *fresh(4)),
            *epic("WEB-6", None, *finishing(2), *moved_in, *dropped),
            *epic("WEB-7", None, *finishing(1)),
            *epic("WEB-8", "2026-02-01", started("WEB", 50, 99)),
            *fresh(3, fix_version_ids=["7"], fix_versions=["2.0"]),
            *fresh(3, **in_sprint),
            {"versions": [{"id": "7", "project_id": "WEB", "name": "2.0", "release_date": "2029-01-01"}]},
            {"sprints": [sprint | {"planned_end_at": MONDAY + timedelta(days=11, hours=16)}]},
            covered=YEAR,
        )
        transform(exclude_resolutions=["Won't Do"])
    return lambda sql: query(folder / "flow.duckdb", sql)


@pytest.fixture
def outlook(select):
    return lambda scope_id, columns: select(f"select {columns} from flow_scope_outlook where scope_id = '{scope_id}'")[
        0
    ]


@pytest.fixture
def chances(select):
    own = "select chance from flow_issue_outlook where scope_id = '{}' order by risk_rank"
    return lambda scope_id: [chance for (chance,) in select(own.format(scope_id))]


def test_an_epic_with_one_issue_left_has_that_issues_chance(outlook, chances, select):
    # The end of Friday 18 December is two working weeks after the sync.
    [(own,)] = select("""select chance_ended from flow_issue_forecast join fct_issues using (issue_id)
        where parent_key = 'WEB-1' and weeks = 2""")
    assert chances("WEB-1") == [pytest.approx(own)]
    assert outlook("WEB-1", "chance_by_due_day, expected_by_due_day") == pytest.approx((own, own), abs=1e-5)
    assert outlook("WEB-1", "likely_day < safe_day and safe_day < '2027-02-01', reason") == (True, None)


def test_issues_rise_and_fall_together_but_not_as_one(outlook, chances):
    each = chances("WEB-2")
    chance, expected = outlook("WEB-2", "chance_by_due_day, expected_by_due_day")
    assert 1.5 * math.prod(each) < chance < 0.9 * min(each)
    assert expected == pytest.approx(sum(each), abs=1e-5)


def test_one_forgotten_issue_is_named_first_and_takes_the_date_away(outlook, select):
    first = "select issue_key, untouched_days from flow_issue_outlook where scope_id = 'WEB-3' and risk_rank = 1"
    assert select(first) == [("WEB-9", 212)]
    chance, likely_day, most_day, reason = outlook("WEB-3", "chance_by_due_day, likely_day, most_day, reason")
    assert (chance < 0.1, likely_day) == (True, None)
    assert most_day < date(2027, 2, 1)
    assert "over a year" in reason


def test_a_date_that_has_passed_has_no_chance_and_a_far_one_has_that_of_a_year(outlook, select):
    assert outlook("WEB-4", "chance_by_due_day, expected_by_due_day, likely_day is not null") == (0, 0, True)
    assert outlook("WEB-5", "chance_by_due_day, expected_by_due_day") == (None, None)
    assert outlook("7", "name, due_day, chance_by_due_day > 0.7") == ("2.0", date(2029, 1, 1), True)
    assert select("select distinct by_day from flow_issue_outlook where scope_id = '7'") == [(date(2027, 12, 6),)]


def test_what_is_late_comes_first_and_what_is_abandoned_last(select):
    ranked = [scope_id for (scope_id,) in select("select scope_id from flow_scope_outlook order by risk_rank")]
    assert ranked[:4] == ["WEB-4", "WEB-3", "WEB-2", "WEB-1"]
    assert ranked[-1] == "WEB-8"
    assert "WEB-7" not in ranked


def test_growth_takes_its_share_of_the_pace(select):
    columns = "issues_per_week, added_per_week, assumption, finish_day > fixed_scope_finish_day"
    own = f"select {columns} from flow_scope_forecast where confidence = 50 and scope_id = "
    assert select(own + "'WEB-5'") == [(2, 0.5, "growing_scope", True)]
    # Four were moved in, and four that were written were dropped again.
    assert select(own + "'WEB-6'")[0][:3] == (2, 0.5, "growing_scope")


def test_the_open_sprint_has_its_chance(select, chances):
    [(*about, chance, expected)] = select("from flow_sprint_outlook")
    assert about == ["5", "Sprint 5", date(2026, 12, 18), 0, 3]
    assert math.prod(chances("5")) < chance < min(chances("5"))
    assert expected == pytest.approx(sum(chances("5")), abs=1e-5)


def test_the_dates_the_counts_and_the_chance_agree(select):
    firsts = """
        select scope_id, confidence,
            min(day) filter (at_least = remaining), min(day) filter (at_least >= most_issues),
            min(day) filter (is_all_finished)
        from flow_scope_forecast_days join flow_scope_forecast using (kind, scope_id, confidence)
        group by all order by all
    """
    dates = "select scope_id, confidence, fixed_scope_finish_day, most_finish_day, finish_day from flow_scope_forecast"
    assert select(firsts) == select(f"{dates} order by all")
    in_time = "select distinct (chance_by_due_day >= 0.5) = coalesce(likely_day <= due_day, false)"
    assert select(f"{in_time} from flow_scope_outlook where due_day is not null") == [(True,)]


def test_more_time_never_gives_less_and_more_confidence_never_gives_more(select):
    assert not select("""
        from flow_scope_forecast_days
        qualify at_least < lag(at_least) over (partition by kind, scope_id, confidence order by day)
            or at_least > lag(at_least) over (partition by kind, scope_id, day order by confidence)
    """)
    assert not select(
        "from flow_issue_forecast qualify chance < lag(chance) over (partition by issue_id order by weeks)"
    )
    counted = "select count(*) from flow_issue_forecast where chance between 0 and 1"
    assert select(counted) == select("select 26 * count(*) from int_counted_issues where ended_at is null")
