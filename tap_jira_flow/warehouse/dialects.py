"""The same SQL files, translated by sqlglot into a script for another engine."""

from __future__ import annotations

import logging
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.storage import Folder
from tap_jira_flow.warehouse.definitions import Definitions
from tap_jira_flow.warehouse.models import STREAMS, Model, models

logger = logging.getLogger(__name__)

TESTED = ("postgres", "spark")
_ALIASES = {"postgresql": "postgres", "pyspark": "spark", "sparksql": "spark"}


def script(definitions: Definitions, dialect: str, schema: str) -> str:
    """Statements end with a semicolon and a blank line."""
    dialect = _ALIASES.get(dialect.strip().lower(), dialect.strip().lower())
    if dialect not in {each.value for each in sqlglot.Dialects} - {""}:
        raise SettingError(f"--dialect: sqlglot does not know {dialect!r}. Tested are {' and '.join(TESTED)}.")
    header = "-- Flow metrics by tap-jira-flow. Run it after each load; the check_ relations then list any problems."
    if dialect not in TESTED:
        logger.warning("The dialect %s is untested. Compare its results with DuckDB's before you trust them.", dialect)
        header += f"\n-- UNTESTED: this translation has never been run on {dialect}."
    try:
        relations = [
            _translated(model, dialect, None if dialect == "spark" else schema) for model in models(definitions)
        ]
    except sqlglot.errors.SqlglotError as error:
        raise FlowError(f"--dialect: the transform cannot be put into {dialect}: {error}") from None
    if dialect == "spark":
        statements = _for_spark(relations, Folder(definitions.data, "--data"))
    else:
        statements = _for_postgres(relations) if dialect == "postgres" else _for_any(relations)
    return f"{header}\n\n" + "\n\n".join(f"{statement};" for statement in statements)


def _translated(model: Model, dialect: str, schema: str | None) -> Model:
    def adapt(node: exp.Expression) -> exp.Expression:
        if schema and isinstance(node, exp.Table) and node.name.startswith("src_"):
            return exp.table_(node.name.removeprefix("src_"), db=exp.to_identifier(schema), alias=node.alias_or_name)
        return node

    tree = sqlglot.parse_one(model.query, read="duckdb").transform(adapt)
    return model._replace(query=tree.sql(dialect, pretty=True, comments=False))


def _for_postgres(relations: list[Model]) -> Iterator[str]:
    """Tables are refilled rather than dropped, so that the user's own views on them survive."""
    yield "begin isolation level repeatable read"
    yield "set local timezone = 'UTC'"
    for name, is_table, query in relations:
        if is_table:
            yield f"create table if not exists {name} as\n{query}\nwith no data"
            yield f"truncate {name}"
            yield f"insert into {name}\n{query}"
            yield f"analyze {name}"
        else:
            yield f"create or replace view {name} as\n{query}"
    yield "commit"


def _for_spark(relations: list[Model], data: Folder) -> Iterator[str]:
    yield "set spark.sql.session.timeZone = UTC"  # The translation of `at time zone` relies on it.
    for stream in STREAMS:
        path = exp.Literal.string(f"{data.root}/{stream}").sql("spark")
        options = f"path {path}, mergeSchema 'true', recursiveFileLookup 'true'"
        yield f"create or replace temporary view src_{stream} using parquet options ({options})"
    for name, is_table, query in relations:
        yield f"create or replace temporary view {name} as\n{query}"
        if is_table:
            yield f"cache table {name}"


def _for_any(relations: list[Model]) -> Iterator[str]:
    for name, is_table, query in relations:
        yield f"create or replace {'table' if is_table else 'view'} {name} as\n{query}"
