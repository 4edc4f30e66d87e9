"""The forecasts' sentences, which the page gets as data, so that it words them as `jira-flow forecast` does."""

from __future__ import annotations

import json
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.backtests import issue_conclusion, scope_conclusion, slice_conclusion
from tap_jira_flow.wording.outlook import scope_answers

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_COLUMNS = pa.schema((name, pa.string()) for name in ("kind", "scope_id", "headline", "least_likely", "dates"))


def answers_table(database: DuckDBPyConnection) -> pa.Table:
    """One row per epic, version and active sprint with an answer. `least_likely` is JSON: each key, and why."""
    answers = [
        {
            "kind": kind,
            "scope_id": scope_id,
            "headline": answer.headline,
            "least_likely": json.dumps(answer.least_likely),
            "dates": answer.dates,
        }
        for (kind, scope_id), answer in scope_answers(database).items()
    ]
    return pa.Table.from_pylist(answers, _COLUMNS)


def conclusions_table(database: DuckDBPyConnection) -> pa.Table:
    """One row per slice that has been back-tested."""
    tests = rows(database, "from report_forecast_tests order by slice, confidence")
    conclusions = {number: slice_conclusion(own) for number, own in groupby(tests, itemgetter("slice"))}
    slices = pa.array(conclusions.keys(), pa.int32())
    return pa.table({"slice": slices, "conclusion": pa.array(conclusions.values(), pa.string())})


def back_tests(database: DuckDBPyConnection) -> dict[str, Any]:
    """They count the issues of the whole site."""
    bands = rows(database, "select band, cases, said, happened from flow_issue_backtest order by band")
    levels = rows(database, "select confidence, weeks, trials, held, verdict from flow_scope_backtest order by 1")
    return {
        "issues": {"conclusion": issue_conclusion(database), "rows": bands},
        "scopes": {"conclusion": scope_conclusion(database), "rows": levels},
    }
