"""The finished tables as dbt sources, for any adapter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tap_jira_flow.engines.dbt_writing import as_text, as_yaml, write_files
from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse.tables import Column, Table

_FRESHNESS = {
    "loaded_at_field": "synced_at",
    "freshness": {
        "warn_after": {"count": "{{ var('jira_flow_warn_hours', 26) | as_number }}", "period": "hour"},
        "error_after": {"count": "{{ var('jira_flow_error_hours', 50) | as_number }}", "period": "hour"},
    },
}


def write_sources(tables: Sequence[Table], name: str, schema: str, folder: Path) -> Path:
    """Gives the path of the sources file."""
    if not re.fullmatch(r"\w+", name, re.ASCII):
        raise SettingError(f"--source-name takes letters, digits and _. It is {name!r}.")
    source = {
        "name": name,
        **_place(schema),
        "description": "Jira's issues and their flow measures, as tap-jira-flow computes them.",
        "tables": [_table(table) for table in tables],
    }
    path = f"models/{name}_sources.yml"
    write_files(folder, {path: as_yaml({"sources": [source]})})
    return folder / path


def _place(typed: str) -> dict[str, str]:
    database, _, schema = (part.strip() for part in typed.rpartition("."))
    if not schema:
        raise SettingError(f"--schema takes SCHEMA or DATABASE.SCHEMA. It is {typed!r}.")
    return {part: as_text(name) for part, name in {"database": database, "schema": schema}.items() if name}


def _table(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "description": as_text(table.description),
        # Not the time of loading, which stays fresh while a stalled sync's tables are loaded again and again.
        **({"config": _FRESHNESS} if table.name == "flow_sync" else {}),
        "columns": [_column(column, is_key=(column.name,) == table.key) for column in table.columns],
    }


def _column(column: Column, *, is_key: bool) -> dict[str, Any]:
    tests = {"data_tests": ["unique", "not_null"]} if is_key else {}
    return {"name": as_text(column.name), "description": as_text(column.description), **tests}
