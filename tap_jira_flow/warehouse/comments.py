"""Puts the descriptions into the database, where any client can read them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from duckdb import DuckDBPyConnection

from tap_jira_flow.warehouse.descriptions import column_descriptions, is_public
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import identifier, literal

# Quicker than asking for each relation's, which binds every view again.
_COLUMNS = """
    select table_name, list(column_name) from duckdb_columns()
    where database_name = 'draft' and schema_name = 'main'
    group by table_name
"""


def describe_columns(database: DuckDBPyConnection, models: Sequence[Model], extra_columns: Collection[str]) -> None:
    columns = dict(database.execute(_COLUMNS).fetchall())
    public = [model.name for model in models if is_public(model.name)]
    statements = [
        f"comment on column draft.main.{relation}.{identifier(column)} is {literal(text)}"
        for relation in public
        for column, text in column_descriptions(relation, columns[relation], extra_columns).items()
    ]
    database.execute(";".join(["begin", *statements, "commit"]))
