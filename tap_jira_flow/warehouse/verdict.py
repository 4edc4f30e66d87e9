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
    missed = missed_statuses(database)
    misses = "Started misses: " + ", ".join(f"{row['status']} ({row['issues']:,} issues)" for row in missed) + "."
    return Verdict(summary(database) + (f"\n{misses}" if missed else ""), caveats(database))


def caveats(database: DuckDBPyConnection) -> list[str]:
    """What a reader of the figures must know. The report shows these too."""
    found = rows(database, "select message from flow_messages where severity = 'warning' order by check_name, message")
    return [row["message"] for row in found]


def missed_statuses(database: DuckDBPyConnection) -> list[dict[str, Any]]:
    return rows(database, "from int_missed_statuses order by issues desc, status")


def window_of(database: DuckDBPyConnection) -> dict[str, Any]:
    """With its instants as text in the clock's zone."""
    names = "window_start", "window_end", "covered_from", "synced_at"
    instants = ", ".join(f"strftime({name} at time zone timezone, '%Y-%m-%d %H:%M') as {name}" for name in names)
    flags = (
        "period.window_start < period.covered_from as starts_early, period.window_end > period.synced_at as ends_late"
    )
    return rows(database, f"select {instants}, {flags}, timezone from int_window as period")[0]


def rows(database: DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    result = database.execute(query)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def summary(database: DuckDBPyConnection) -> str:
    window, (total,) = window_of(database), rows(database, "from flow_summary where breakdown = 'all'")
    lines = [
        f"{total['resolved']:,} issues resolved from {window['window_start']} to {window['window_end']}"
        f" ({window['timezone']}).",
        "",
        f"{'Business days':<14}{'issues':>9}" + "".join(f"{name:>8}" for name in _STATISTICS),
    ]
    for clock, count in ("lead", total["resolved"]), ("cycle", total["started"]):
        figures = (total[f"{clock}_{name}_business_days"] for name in _STATISTICS)
        cells = "".join(f"{'-' if figure is None else f'{figure:.1f}':>8}" for figure in figures)
        lines.append(f"{f'{clock.title()} time':<14}{count:>9,}{cells}")
    if total["were_in_progress"]:
        share, among = total["started_coverage"], total["were_in_progress"]
        lines += ["", f"Started coverage: {share:.1%} of the {among:,} resolved issues that were ever in progress."]
    return "\n".join(lines)
