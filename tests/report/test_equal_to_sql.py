"""The page's figures against the views, over seeded random filters and dates."""

import json
import random
from datetime import date, timedelta
from pathlib import Path
from urllib.parse import quote, urlencode

import duckdb
import pytest
import sites
from builders import transform
from harness import quick_first

from tap_jira_flow.simulator.company import DEFINITIONS
from tap_jira_flow.warehouse.text import literal

MODULE = "data:text/javascript," + quote(Path(__file__).with_name("figures.js").read_text("utf-8"))
EPIC = "(select scope_id from fct_scope as s where s.issue_id = i.issue_id and kind = 'epic' and removed_at is null)"
SINGLE = {"project": "project_key", "team": "team", "type": "issue_type", "priority": "priority"}
SINGLE |= {"resolution": "resolution", "epic": EPIC}
LISTS = {"label": "labels", "component": "components", "version": "fix_versions", "field.flagged": "flagged"}
VALUES = {name: f"[coalesce({column}, '')]" for name, column in SINGLE.items()} | {
    name: f"""from_json(coalesce(nullif({column}, '[]'), '[""]'), '["varchar"]')""" for name, column in LISTS.items()
}
FIRST, LAST = "coalesce(points_at_start, 0)", "coalesce(points_at_end, 0)"
PARTS = [("is_committed", FIRST), ("is_added", FIRST), ("outcome = 'removed'", FIRST)]
PARTS += [("outcome = 'completed'", LAST), ("outcome = 'not_completed'", LAST), ("times_carried_over > 0", FIRST)]
PARTS += [("outcome = 'completed_outside'", LAST), ("not is_committed and not is_added", FIRST)]
PARTS += [(f"outcome <> 'removed' and {LAST} <> {FIRST}", f"{LAST} - {FIRST}")]
PARTS += [("is_committed and outcome = 'completed'", FIRST)]


def percentile(column, level):
    """The page gives none that is just the fastest or the slowest."""
    return (
        f"if(ceil(count({column}) * {level}) between 2 and count({column}) - 1, quantile_disc({column}, {level}), null)"
    )


def percentiles(clock):
    levels = ", ".join(percentile(f"{clock}_business_days", level) for level in (0.5, 0.7, 0.85, 0.95))
    return f"select count({clock}_business_days), {levels} from flow_cohort semi join chosen using (issue_id)"


COHORT = "(from flow_cohort semi join chosen using (issue_id))"
BY_ISSUE = {
    "finished": f"select issue_key from {COHORT}",
    "in_progress": "select issue_key from flow_aging_wip semi join chosen using (issue_id) where not is_parked",
    "parked": "select issue_key from flow_aging_wip semi join chosen using (issue_id) where is_parked",
    "reopened": f"select issue_key from flow_rework semi join {COHORT} using (issue_id) where reopens > 0",
    "blocked_now": """select issue_key from int_counted_issues semi join chosen using (issue_id) where issue_id in (
        select issue_id from fct_blocked_spells where ended_at is null union select issue_id from flow_blockers)""",
    "cycle": percentiles("cycle"),
    "lead": percentiles("lead"),
    "shares": f"""select (select sum(blocked_business_days) / sum(cycle_business_days) from {COHORT}),
        sum(waiting_business_days) / sum(cycle_business_days) from flow_efficiency semi join chosen using (issue_id)""",
    "weeks": f"""select week_start::text, is_partial, count(issue_id)
        from flow_weeks left join {COHORT} on closed_week = week_start group by all""",
    "months": f"select closed_month::text, count(*) from {COHORT} group by all",
    "statuses": f"""select status, count(*), count(*) filter (visits > 1), {percentile("status_hours", 0.85)} / 24,
        sum(status_hours) / 24 from flow_time_in_status semi join {COHORT} using (issue_id)
        where category is distinct from 'done' group by all""",
    "by_label": f"""select label, count(*), {percentile("cycle_business_days", 0.85)}
        from (select *, unnest(from_json(labels, '["varchar"]')) as label from {COHORT}) group by all""",
    "velocity": "select sprint_id, "
    + ", ".join(f"count(*) filter ({test}), coalesce(sum({points}) filter ({test}), 0)" for test, points in PARTS)
    + """ from flow_sprint_issues semi join chosen using (issue_id) where sprint_id in (
        select sprint_id from flow_velocity, flow_sync where started_at < window_end and ended_at >= window_start)
        group by all""",
    "blocked_days": """select day::text, count(*)
        from (select day, least((day + 1)::timestamp at time zone timezone, synced_at) as day_end
            from int_calendar, int_window where day between first_day and last_day)
        join (from fct_blocked_spells semi join chosen using (issue_id) semi join int_counted_issues using (issue_id))
            on began_at < day_end and coalesce(ended_at, 'infinity') >= day_end group by all""",
}
CELL = "semi join chosen using (project_key, team, issue_type)"
BY_CELL = {
    "wip": f"""select day::text, sum(wip), sum(parked) from flow_daily_wip {CELL}
        group by all having sum(wip) + sum(parked) > 0""",
    "flow": f"""select if(category = 'done', '', status), day::text, sum(issues - dropped)
        from flow_cumulative_flow {CELL} join flow_stages using (status) group by all having sum(issues - dropped) > 0
        union all select ' ', day::text, sum(dropped)
        from flow_cumulative_flow {CELL} group by all having sum(dropped) > 0""",
}

BY_SLICE = {
    "limits": """select measure, week_start::text, issues, value, centre, lower_limit, upper_limit, is_signal
        from flow_trends where true""",
    "changes": """select measure, previous_value, recent_value, previous_issues, recent_issues,
        replace(verdict, '_', '-') from flow_changes where previous_issues + recent_issues > 0""",
    "wip_at_end": """select wip_at_end from flow_slices
        where period = 'window' and issue_type is null and wip_at_end > 0""",
}


def page_figures(report, address, names):
    ask = "async ([module, address, names]) => (await import(module)).figures(address, names)"
    return json.loads(report.page.evaluate(ask, [MODULE, urlencode(address, doseq=True), list(names)]))


def assert_same(shown, expected, label):
    assert len(shown) == len(expected), label
    for row, other in zip(sorted(shown, key=labels_of), sorted(map(list, expected), key=labels_of), strict=True):
        assert row == [pytest.approx(each) if isinstance(each, float) else each for each in other], label


def labels_of(row):
    return [value for value in row if isinstance(value, str)]


def random_filters(database, rng, names):
    """Values of a few real issues, so that most choices keep something."""
    columns = ", ".join(VALUES[name] for name in names)
    issues = rng.sample(database.sql(f"select {columns} from fct_issues as i order by issue_id").fetchall(), 3)
    return {name: sorted({rng.choice(issue[at]) for issue in issues}) for at, name in enumerate(names)}


def assert_equal_under(report, database, dates, filters, queries):
    tests = [f"list_has_any({VALUES[name]}, [{', '.join(map(literal, each))}])" for name, each in filters.items()]
    database.execute(f"create or replace temp table chosen as from fct_issues as i where {' and '.join(tests) or True}")
    figures = page_figures(report, dates | filters, queries)
    for name, sql in queries.items():
        assert_same(figures[name], database.sql(sql).fetchall(), f"{name} of {dates | filters}")
    return {name for name, rows in figures.items() if rows}


def assert_same_verdicts(report, database, dates):
    for project, team in database.sql("select distinct project_key, team from flow_trends").fetchall():
        filters = {name: value for name, value in {"project": project, "team": team}.items() if value}
        own = f"project_key is not distinct from {literal(project)} and team is not distinct from {literal(team)}"
        figures = page_figures(report, dates | filters, BY_SLICE)
        for name, sql in BY_SLICE.items():
            assert_same(figures[name], database.sql(f"{sql} and {own}").fetchall(), f"{name} of {dates | filters}")


@pytest.mark.parametrize("seed", quick_first(range(3)))
def test_random_filters_and_dates_give_the_views_figures(read, built, seed):
    """Dates chosen in the page must give what a transform with that window gives."""
    rng = random.Random(seed)
    report = read(sites.company)
    path = report.database
    dates = {}
    if seed:
        first = date(2025, 10, 5) + timedelta(days=rng.randrange(170))
        last = first + timedelta(days=rng.randrange(30, 180))
        path = "flow.duckdb"
        dates = {"from": first, "to": last}
        window = {"window_start": str(first), "window_end": str(last + timedelta(days=1))}
        transform(**DEFINITIONS, **window, data=str(built(sites.company) / "data"), min_started_coverage=0)
    with duckdb.connect(path, read_only=True) as database:
        with_rows = assert_equal_under(report, database, dates, {}, BY_ISSUE | BY_CELL)
        assert with_rows == {*BY_ISSUE, *BY_CELL}
        assert_same_verdicts(report, database, dates)
        for name in VALUES:
            filters = random_filters(database, rng, [name, *rng.sample(sorted(VALUES), rng.randrange(3))])
            assert_equal_under(report, database, dates, filters, BY_ISSUE)
        for _ in range(3):
            filters = random_filters(database, rng, rng.sample(["project", "team", "type"], 2))
            assert_equal_under(report, database, dates, filters, BY_CELL)


def test_sprints_epics_and_versions_are_the_views_own(read):
    report = read(sites.company)
    figures = page_figures(report, {"from": "2020-01-01"}, ["sprint_burnups", "scopes", "scope_burnups"])
    burnups = (
        "select sprint_id, day::text, scope_issues, done_issues, scope_points, done_points from flow_sprint_burnup"
    )
    assert_same(figures["sprint_burnups"], report.rows(burnups), "burn-ups")
    scopes = """select 'epic:' || epic_key, remaining, in_progress from flow_epics where remaining > 0
        union all select 'version:' || version_id, remaining, in_progress from flow_versions where remaining > 0"""
    assert_same(figures["scopes"], report.rows(scopes), "scopes")
    of_those_with_issues = """select kind || ':' || scope_id, day::text, issues, finished from flow_scope
        semi join int_scope_progress using (kind, scope_id)"""
    changes = set(report.rows(of_those_with_issues))
    assert len(changes) > 500
    assert changes <= set(map(tuple, figures["scope_burnups"]))


@pytest.mark.parametrize("filters", [{}, {"project": "PAY"}, {"team": "Mobile", "type": "Story"}], ids=str)
def test_a_forecast_is_the_views_own(read, filters):
    report = read(sites.company)
    tests = [
        f"{SINGLE[name]} is not distinct from {literal(filters.get(name))}" for name in ("project", "team", "type")
    ]
    expected = report.rows(
        f"select confidence, day::text, at_least from flow_forecast_days where {' and '.join(tests)}"
    )
    assert len(expected) == 4 * 365
    assert set(map(tuple, page_figures(report, filters, ["forecast"])["forecast"])) == set(expected)
