"""The descriptions of the columns that a plan will build."""

from __future__ import annotations

import duckdb

from tap_jira_flow.engines.plan import Plan
from tap_jira_flow.store.streams import STREAMS
from tap_jira_flow.warehouse.descriptions import column_descriptions, is_public
from tap_jira_flow.warehouse.text import identifier


def public_descriptions(plan: Plan) -> dict[str, dict[str, str | None]]:
    """For each public relation, its columns in order."""
    return {
        relation: column_descriptions(relation, columns, plan.extra_columns)
        for relation, columns in _public_columns(plan).items()
    }


def _public_columns(plan: Plan) -> dict[str, list[str]]:
    """DuckDB tells, from a build with no rows."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        for stream in STREAMS:
            columns = ", ".join(f"{identifier(name)} {kind}" for name, kind in plan.source_types(stream).items())
            database.execute(f"create table src_{stream} ({columns})")
        for model in plan.models:
            database.execute(f"create table {model.name} as from (\n{model.query}\n) limit 0")
        return {model.name: database.table(model.name).columns for model in plan.models if is_public(model.name)}
