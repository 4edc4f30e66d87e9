"""Reads the flow views into the page's data. Every figure comes from a view."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tap_jira_flow.settings.calendars import WEEKDAYS
from tap_jira_flow.warehouse.verdict import messages, rows, window_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# These bound the page's size. They limit marks and rows, never a figure, and the page says when they have.
MOST_DOTS = 100_000
MOST_AGING_ROWS = 20_000
MOST_ROWS_PER_FINDING = 3000
_SUMMARY_LENGTH = 70

# A cell is one project, team and issue type. The page adds up counts over the cells that its filters select.
_CELLS = """
    create temporary table cells as
    select *, row_number() over (order by project_key, team, issue_type) - 1 as cell
    from (select distinct project_key, team, issue_type from int_counted_issues)
"""
_IN_CELLS = "join cells using (project_key, team, issue_type)"
_SLICE = "project_key, team, issue_type"
_DAY = "{} - date '1970-01-01'".format
_DAYS = f"{_DAY('first_day')} as first_day, {_DAY('last_day')} as last_day"
# The longest tables go as one row for each series, with each day as its distance from the one before.
_SERIES = f"""
    select cell, stage, list(gap order by day) as gaps, list(change order by day) as changes
    from (
        select cell, {{stage}}::int as stage, day, {{change}} as change,
            day - lag(day, 1, date '1970-01-01') over (partition by cell, {{stage}}::int order by day) as gap
        from {{view}} {_IN_CELLS}
    )
    group by cell, stage order by cell, stage
"""

_TABLES = {
    "cells": f"select {_SLICE} from cells order by cell",
    "periods": f"select period, {_DAYS}, weeks from flow_periods",
    "days": f"select {_DAYS} from int_window",
    "slices": f"""
        select {_SLICE}, resolved, started, wip_at_end, round(columns('_share|_coverage|_efficiency|_p[0-9]'), 4)
        from flow_slices where period = 'window' order by all""",
    "trends": f"""
        select {_SLICE}, period, wip_at_end, round(columns('_per_week|_p85_'), 4)
        from flow_slices where period <> 'window' order by all""",
    "stages": "select status, category from flow_stages order by stage_order",
    "statusHours": f"""
        select {_SLICE}, stage_order - 1 as stage, issues, round(columns('_hours'), 1)
        from flow_status_slices join flow_stages using (status) order by all""",
    "dots": f"""
        select cell, issue_key, {_DAY("closed_day")} as day, round(cycle_business_days, 2) as days
        from flow_cohort {_IN_CELLS} where cycle_business_days is not null
        order by hash(issue_id) limit {MOST_DOTS}""",
    "distribution": f"""
        select cell, (clock = 'cycle')::int as is_cycle, up_to_business_days as days, issues
        from flow_distribution {_IN_CELLS} order by all""",
    "aging": f"""
        select cell, issue_key, left(summary, {_SUMMARY_LENGTH}) as summary, assignee, stage_order - 1 as stage,
            round(age_business_days, 4) as days
        from flow_aging_wip {_IN_CELLS} join flow_stages using (status) where not is_parked
        order by days desc, issue_key limit {MOST_AGING_ROWS}""",
    "weeks": f"select {_DAY('week_start')} as day, is_partial from flow_weeks order by day",
    "throughput": f"""
        select cell, {_DAY("week_start")} as day, resolved from flow_team_throughput {_IN_CELLS} order by all""",
    "wip": _SERIES.format(stage=0, change="wip_change", view="flow_wip_changes"),
    "flow": _SERIES.format(stage="(stage_order - 1)", change="issue_change", view="flow_stage_changes"),
    "findingCounts": "select cell, finding, count(*) as issues from findings group by all order by all",
    "findings": f"""
        select cell, finding, issue_key from findings
        qualify row_number() over (partition by finding order by length(issue_id) desc, issue_id desc)
            <= {MOST_ROWS_PER_FINDING}
        order by finding, length(issue_id) desc, issue_id desc""",
}
# Long tables repeat these, so they are sent as positions in a list of their values.
_REPEATED = {"project_key", "team", "issue_type", "period", "finding", "assignee"}


def page_data(database: DuckDBPyConnection) -> dict[str, Any]:
    database.execute(_CELLS)
    database.execute(f"create temporary table findings as from flow_data_quality {_IN_CELLS}")
    words: dict[str | None, int] = {None: 0}
    tables = {}
    for name, query in _TABLES.items():
        columns = database.sql(query).to_arrow_table().to_pydict()
        for column in _REPEATED & columns.keys():
            columns[column] = [words.setdefault(word, len(words)) for word in columns[column]]
        tables[name] = columns
    site = rows(database, "select max(site) as site from stg_runs")[0]["site"] or ""
    return {
        "tables": tables,
        "words": list(words),
        "wordColumns": sorted(_REPEATED),
        "site": site if site.startswith(("https://", "http://")) else None,
        "workingDays": [row["iso_day"] for row in rows(database, "from param_working_days where calendar_id = 0")],
        "mostAgingRows": MOST_AGING_ROWS,
    }


def definitions(database: DuckDBPyConnection) -> dict[str, Any]:
    def column(query: str) -> list[Any]:
        return [row[0] for row in database.execute(query).fetchall()]

    working_days = "select iso_day from param_working_days where calendar_id = 0 order by all"

    def excluded(setting: str) -> list[str]:
        return column(f"select distinct value from param_exclusions where setting = 'exclude_{setting}' order by all")

    return {
        "window": window_of(database),
        "caveats": messages(database, "warning"),
        "started": column("select distinct current_name from int_statuses where is_started order by all"),
        "waiting": column("select distinct current_name from int_statuses where is_waiting order by all"),
        "missed": rows(database, "select status, count(*) as issues from int_missed_statuses group by 1"),
        "working_days": [WEEKDAYS[day - 1].title() for day in column(working_days)],
        "holiday_country": column("select holiday_country from param_calendars order by calendar_id")[0],
        "holidays": column(
            "select distinct day from param_holidays, int_window where day between first_day and last_day order by 1"
        ),
        "excluded_resolutions": excluded("resolutions"),
        "excluded_issue_types": excluded("issue_types"),
    }
