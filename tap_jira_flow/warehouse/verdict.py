"""Reads the checks and the summary of a freshly built database, and puts them into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_STATISTICS = ("mean", "p50", "p70", "p85", "p95")


@dataclass(frozen=True)
class Verdict:
    summary: str
    warnings: list[str]


def judge(database: DuckDBPyConnection) -> Verdict:
    return Verdict(summary(database), messages(database, "warning"))


def messages(database: DuckDBPyConnection, severity: str) -> list[str]:
    query = "select message from flow_messages where severity = ? order by check_name, message"
    return [message for (message,) in database.execute(query, [severity]).fetchall()]


def window_of(database: DuckDBPyConnection) -> dict[str, Any]:
    """With its instants as text in the clock's zone."""
    names = "window_start", "window_end", "covered_from", "synced_at"
    instants = ", ".join(f"strftime({name} at time zone timezone, '%Y-%m-%d %H:%M') as {name}" for name in names)
    return rows(database, f"select {instants}, timezone from flow_sync")[0]


def rows(database: DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    result = database.execute(query)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def summary(database: DuckDBPyConnection) -> str:
    window = window_of(database)
    (total,) = rows(database, "from flow_summary where breakdown = 'all'")
    lines = [
        f"{total['resolved']:,} issues finished from {window['window_start']} to {window['window_end']}"
        f" ({window['timezone']}).",
        "",
        f"{'Business days':<14}{'issues':>9}" + "".join(f"{name:>8}" for name in _STATISTICS),
    ]
    for clock, count in ("lead", total["resolved"]), ("cycle", total["started"]):
        label = f"{clock.title()} time"
        cells = "".join(_cell(total[f"{clock}_{name}_business_days"]) for name in _STATISTICS)
        lines.append(f"{label:<14}{count:>9,}{cells}")
    lines.append("")
    if total["were_in_progress"]:
        share = total["started_coverage"]
        lines.append(f"Started coverage: {share:.1%} of {total['were_in_progress']:,} finished and open issues.")
    return "\n".join([*lines, *messages(database, "note")]).rstrip()


def _cell(figure: float | None) -> str:
    return "-".rjust(8) if figure is None else f"{figure:8.1f}"
