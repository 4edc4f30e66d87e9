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
create table int_forecast_mixes as select 0 as mix_id, 0 as calendar_id, 1::double as share;
create table int_forecast_counts as select *, 0 as mix_id from counts where finished > 0;
create table int_forecast_slices as
select distinct series_id, 0 as mix_id, '' as project_key, '' as team, '' as issue_type from counts
"""


def prepare(database: duckdb.DuckDBPyConnection, pasts: Iterable[Sequence[int]]) -> None:
    """Builds `int_forecast_curves` with the constants that ship. A past's place is its `series_id`."""
    counts = [
        (series_id, weeks_ago, finished)
        for series_id, past in enumerate(pasts)
        for weeks_ago, finished in enumerate(reversed(past), 1)
    ]
    load(database, "counts", ("series_id", "weeks_ago", "finished"), counts)
    database.execute(_STAND_INS)
    for step in "constants", "confidences", "history", "past_weeks", "past_totals":
        build(database, f"int_forecast_{step}")
    build_paces(database)
    for step in "bases", "curves":
        build(database, f"int_forecast_{step}", "view")


def build_paces(database: duckdb.DuckDBPyConnection) -> None:
    """The steps that read `int_forecast_constants`."""
    for step in "blocks", "paces":
        build(database, f"int_forecast_{step}")


def build(database: duckdb.DuckDBPyConnection, name: str, kind: str = "table") -> None:
    [path] = bundled("transform").glob(f"*/{name}.sql")
    database.execute(f"create or replace {kind} {name} as {path.read_text('utf-8')}")


def load(database: duckdb.DuckDBPyConnection, name: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    values = zip(*rows, strict=True)
    database.from_arrow(pyarrow.table(dict(zip(columns, values, strict=True)))).create(name)
