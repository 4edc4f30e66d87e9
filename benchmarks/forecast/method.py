"""Runs the transform's own forecast SQL on weekly counts, so that what is fitted is what ships."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import duckdb
import pyarrow

from tap_jira_flow.bundled import bundled

# A calendar with no holidays, whose days are whole weeks apart.
_STAND_INS = """
create table int_forecast_origins as select 0 as origin;
create table int_forecast_weeks as
select 0 as calendar_id, weeks_ago::int as weeks_ago, date '2000-01-03' - 7 * weeks_ago::int as week_start,
    1::double as working_weeks
from range(1, 53) as weeks (weeks_ago);
create table int_forecast_horizons as
select 0 as mix_id, 0 as origin, weeks, date '2000-01-03' + 7 * weeks::int as day, weeks::double as working_weeks
from range(1, 53) as horizons (weeks);
create table int_forecast_counts as
select *, subject_id::text as scope_id, '' as project_key, '' as team, '' as issue_type, 0 as calendar_id from counts
"""


def prepare(database: duckdb.DuckDBPyConnection, counts: Iterable[tuple[int, str, int, int, int]]) -> None:
    """Builds everything up to `int_forecast_curves`, with the constants that ship."""
    load(database, "counts", ("subject_id", "kind", "weeks_ago", "finished", "added"), counts)
    database.execute(_STAND_INS)
    for step in "constants", "confidences", "subjects", "mixes", "history":
        build(database, f"int_forecast_{step}")
    build_paces(database)
    build(database, "int_forecast_curves", "view")


def build_paces(database: duckdb.DuckDBPyConnection) -> None:
    """The steps that read `int_forecast_constants`."""
    for step in "past_weeks", "past_totals", "blocks", "paces":
        build(database, f"int_forecast_{step}")


def build(database: duckdb.DuckDBPyConnection, name: str, kind: str = "table") -> None:
    [path] = bundled("transform").glob(f"*/{name}.sql")
    database.execute(f"create or replace {kind} {name} as {path.read_text('utf-8')}")


def load(database: duckdb.DuckDBPyConnection, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    values = zip(*rows, strict=True)
    database.from_arrow(pyarrow.table(dict(zip(columns, values, strict=True)))).create(name)
