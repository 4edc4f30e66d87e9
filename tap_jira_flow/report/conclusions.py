"""Puts each slice's back-test into the sentence that the command prints."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.backtests import slice_conclusion

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def stage_conclusions(database: DuckDBPyConnection) -> None:
    """Creates `report_conclusions`, with a row for each slice that has been back-tested."""
    tests = rows(database, "from report_forecast_slices_tests order by slice, confidence")
    conclusions = {number: slice_conclusion(own) for number, own in groupby(tests, itemgetter("slice"))}
    database.execute(
        """create temporary table report_conclusions as
        select unnest(?::int[]) as slice, unnest(?::text[]) as conclusion""",
        [list(conclusions), list(conclusions.values())],
    )
