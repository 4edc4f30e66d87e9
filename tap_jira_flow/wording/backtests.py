"""What each back-test found, in one sentence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.phrases import counted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SAFE_CONFIDENCE = 85
# The worst comes first, since it decides the conclusion.
_FINDINGS = {
    "overconfident": "promised too much",
    "cautious": "were cautious",
    "held": "held about as often as they said",
}
_ISSUE_FINDINGS = {"overconfident": "have been overconfident", "cautious": "have been cautious", "held": "have held"}


def slice_conclusion(results: Iterable[Mapping[str, Any]]) -> str:
    """From one slice's rows of `flow_forecast_backtest`: `confidence`, `trials`, `held` and `verdict`."""
    return _conclusion("forecasts", results)


def scope_conclusion(connection: DuckDBPyConnection) -> str:
    return _conclusion("forecasts for this site's epics and versions", rows(connection, "from flow_scope_backtest"))


def issue_conclusion(connection: DuckDBPyConnection) -> str:
    [found] = rows(
        connection, "select sum(cases) as cases, max(gap) as gap, max(verdict) as verdict from flow_issue_backtest"
    )
    if found["verdict"] is None:
        return "This site has too little past yet to tell whether its issues' chances hold."
    return (
        f"The chances of this site's issues {_ISSUE_FINDINGS[found['verdict']]}:"
        f" in {counted(found['cases'], 'past forecast')}, what was said and what happened"
        f" were {counted(round(found['gap']), 'percentage point')} apart on average."
    )


def _conclusion(forecasts: str, results: Iterable[Mapping[str, Any]]) -> str:
    """Its evidence is the safe confidence, or the nearest to it with the deciding verdict."""
    by_nearness = sorted(results, key=lambda row: abs(row["confidence"] - _SAFE_CONFIDENCE))
    deciding = next((row for verdict in _FINDINGS for row in by_nearness if row["verdict"] == verdict), None)
    if deciding is None:
        return f"There are too few past {forecasts} to tell whether they hold."
    finding = _FINDINGS[deciding["verdict"]]
    if deciding["verdict"] != "held" and sum(row["verdict"] == "held" for row in by_nearness) > len(by_nearness) / 2:
        finding = f"mostly held, but some {finding}"
    evidence = f"at {deciding['confidence']}%, {deciding['held']:,} of {deciding['trials']:,} came true"
    return f"Past {forecasts} {finding}: {evidence}."
