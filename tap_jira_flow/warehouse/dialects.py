"""The same SQL files, translated by sqlglot into a script for another engine."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import replace

import sqlglot
from sqlglot import exp

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.storage import Folder
from tap_jira_flow.warehouse.models import Model, models
from tap_jira_flow.warehouse.streams import STREAMS, postgres_sources, spark_sources
from tap_jira_flow.warehouse.text import literal

logger = logging.getLogger(__name__)

TESTED = ("postgres", "spark")
_ALIASES = {"postgresql": "postgres", "pyspark": "spark", "sparksql": "spark"}

# What sqlglot gets wrong by itself. It reads `epoch_ms` as making a timestamp from a number; here it does the reverse.
_SPELLINGS: dict[str, dict[type[exp.Func], str]] = {
    "postgres": {
        exp.UnixToTime: "cast(extract(epoch from :this) * 1000 as bigint)",
        exp.Split: "string_to_array(:this, :other)",
    },
    "spark": {exp.UnixToTime: "unix_millis(cast(:this as timestamp))"},
}
_FALLBACK_SPELLINGS: dict[type[exp.Func], str] = {exp.UnixToTime: "cast(epoch(:this) * 1000 as bigint)"}


def script(definitions: Definitions, dialect: str, schema: str) -> str:
    """Statements end with a semicolon and a blank line."""
    dialect = _ALIASES.get(dialect.strip().lower(), dialect.strip().lower())
    if dialect not in {each.value for each in sqlglot.Dialects} - {""}:
        raise SettingError(f"--dialect: sqlglot does not know {dialect!r}. Tested are {' and '.join(TESTED)}.")
    header = "-- Flow metrics by tap-jira-flow. Run this after each load."
    try:
        relations = [_translated(model, dialect) for model in models(definitions)]
    except sqlglot.errors.SqlglotError as error:
        raise FlowError(f"--dialect: the transform cannot be put into {dialect}: {error}") from None
    schema = exp.to_identifier(schema).sql(dialect)
    if dialect == "postgres":
        statements = _for_postgres(relations, schema)
    elif dialect == "spark":
        statements = _for_spark(relations, Folder(definitions.data, "--data"))
    else:
        logger.warning("The dialect %s is untested. Compare its results with DuckDB's before you trust them.", dialect)
        errors = [model.name for model in relations if model.severity == "error"]
        header += f"\n-- UNTESTED on {dialect}. Trust the figures only if these are empty: {', '.join(errors)}."
        statements = _for_any(relations, schema)
    return f"{header}\n\n" + "\n\n".join(f"{statement};" for statement in statements)


def _translated(model: Model, dialect: str) -> Model:
    tree = sqlglot.parse_one(model.query, read="duckdb")
    for kind, template in _SPELLINGS.get(dialect, _FALLBACK_SPELLINGS).items():
        for call in list(tree.find_all(kind)):
            spelling = sqlglot.parse_one(template, read=dialect if dialect in TESTED else "duckdb")
            call.replace(exp.replace_placeholders(spelling, this=call.this, other=call.expression))
    if dialect == "postgres":  # Its generate_series gives rows already, not a list.
        for series in list(tree.find_all(exp.GenerateSeries)):
            if isinstance(series.parent, exp.Explode):
                series.parent.replace(series)
    # Without statistics on the intermediate views, PostgreSQL joins them in nested loops and takes minutes.
    materialized = "table" if model.name.startswith(("int_", "fct_")) else model.materialized
    return replace(model, query=tree.sql(dialect, pretty=True, comments=False), materialized=materialized)


def _for_postgres(relations: list[Model], schema: str) -> Iterator[str]:
    """One transaction. Tables are refilled rather than dropped, so that the user's own views on them survive."""
    yield "begin"
    yield "set local timezone = 'UTC'"
    # The streams are looked for in the loader's schema, then along the user's own search path.
    yield "select set_config('jira_flow.search_path', current_setting('search_path'), true)"
    yield f"select set_config('search_path', concat({literal(schema + ', ')}, current_setting('search_path')), true)"
    yield from postgres_sources()
    yield "select set_config('search_path', current_setting('jira_flow.search_path'), true)"
    for model in relations:
        name, is_table, query = model.name, model.materialized != "view", model.query
        if is_table:
            yield f"create table if not exists {name} as\n{query}\nwith no data"
            yield f"truncate {name}"
            yield f"insert into {name}\n{query}"
            yield f"analyze {name}"
        else:
            yield f"create or replace view {name} as\n{query}"
        if model.severity == "error":
            message = f"(select string_agg(message, chr(10) order by message) from {name})"
            yield f"do $$ begin if exists (select from {name}) then raise '%', {message}; end if; end $$"
    yield "commit"


def _for_spark(relations: list[Model], data: Folder) -> Iterator[str]:
    yield "set spark.sql.session.timeZone = UTC"  # The translation of `at time zone` relies on it.
    yield from spark_sources(exp.Literal.string(data.root).sql("spark")[1:-1])
    for model in relations:
        name, is_table, query = model.name, model.materialized != "view", model.query
        # Spark has no `distinct on`, and sqlglot's stand-in lets its helper column through a star.
        rows = f"select * except (_row_number) from (\n{query}\n)" if name == "jira_issues" else query
        if is_table:  # Not a cached view, whose plan would be copied into each reader's and grow without bound.
            yield f"drop table if exists {name}"
            yield f"create table {name} using parquet as\n{rows}"
        else:
            yield f"create or replace view {name} as\n{rows}"
        if model.severity == "error":
            yield f"select raise_error(message) from {name}"


def _for_any(relations: list[Model], schema: str) -> Iterator[str]:
    for stream in STREAMS:
        yield f"create or replace view src_{stream} as select * from {schema}.{stream}"
    for model in relations:
        name, is_table, query = model.name, model.materialized != "view", model.query
        yield f"create or replace {'table' if is_table else 'view'} {name} as\n{query}"
