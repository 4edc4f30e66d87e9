"""What the database says about itself: its comments, and the settings that it was built with."""

from __future__ import annotations

import json

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import FlowError
from tap_jira_flow.warehouse.descriptions import is_public
from tap_jira_flow.warehouse.verdict import messages, rows, window_of

_RELATIONS = """
    select table_name, split_part(coalesce(table_comment, ''), chr(10), 1)
    from information_schema.tables
    where table_schema = 'main'
    order by table_name
"""
_COLUMNS = """
    select column_name || ' (' || data_type || '): ' || coalesce(comment, '')
    from duckdb_columns()
    where schema_name = 'main' and table_name = ?
    order by column_index
"""
_DEFINITIONS = {
    "For the whole site": "select min_started_coverage from param_settings",
    "Issue levels that count": "from param_issue_levels order by all",
    "Links that block": "select value from param_blocking_links order by all",
    "Whom each override is for; null means any, and override 0 is for the rest. fct_issues.override has each issue's": (
        "select override, project, team from param_selectors order by all"
    ),
    "Statuses and exclusions": """
        select override, setting, list(value order by value) as names
        from (from param_statuses union all from param_exclusions)
        group by all
        order by all
    """,
    "Finishing and stalling; a null finished_by means the resolution date": "from param_definitions order by all",
    "Calendars; day 1 is Monday, and the holidays are in param_holidays": """
        select *, (select list(iso_day order by iso_day) from param_working_days where calendar_id = own.calendar_id)
            as working_days
        from param_calendars as own
        order by calendar_id
    """,
    "Targets": "from param_targets order by all",
    "Whom each target is for": "select target_id, setting, value from param_target_values order by all",
}


def relations(connection: DuckDBPyConnection) -> str:
    """Each with the first sentence of its description."""
    return "\n".join(f"{name}: {text.partition('. ')[0]}" for name, text in _described(connection).items())


def columns(connection: DuckDBPyConnection, relation: str) -> str:
    name = relation.strip().lower()
    described = _described(connection)
    if name not in described:
        raise FlowError(f"There is no relation {relation!r}. There are: {', '.join(described)}.")
    lines = [line for (line,) in connection.execute(_COLUMNS, [name]).fetchall()]
    return "\n".join([f"{name}: {described[name]}", "", *lines])


def definitions(connection: DuckDBPyConnection) -> str:
    parts = {
        "The last sync and the window": [window_of(connection)],
        "Warnings": messages(connection, "warning"),
        **{title: rows(connection, query) for title, query in _DEFINITIONS.items()},
    }
    return "\n".join(f"{title}: {json.dumps(part, ensure_ascii=False)}" for title, part in parts.items())


def _described(connection: DuckDBPyConnection) -> dict[str, str]:
    return {name: text for name, text in connection.execute(_RELATIONS).fetchall() if is_public(name)}
