"""Reads the checks and the summary of a freshly built database, and puts them into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Iterator

    from duckdb import DuckDBPyConnection

_FEWEST_ISSUES = {"mean": 1, "p50": 3, "p70": 4, "p85": 7, "p95": 20}  # Of fewer, it is just the fastest or slowest.
_UNTIMED_CHECK = "check_untimed_issues"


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
    notes = rows(database, "from flow_messages where severity = 'note' order by check_name, message")
    lines = [
        f"{total['resolved']:,} issues finished from {window['window_start']} to {window['window_end']}"
        f" ({window['timezone']}).",
        "",
        *_times(total),
        "",
        *(note["message"] for note in notes if note["check_name"] == _UNTIMED_CHECK),  # It says how to read the times.
        *_coverage(total),
        *(note["message"] for note in notes if note["check_name"] != _UNTIMED_CHECK),
    ]
    return "\n".join(lines).rstrip()


def _times(total: dict[str, Any]) -> Iterator[str]:
    counts = {"lead": f"{total['resolved']:,}", "cycle": f"{total['started']:,} of {total['resolved']:,}"}
    width = max(len(counts["cycle"]), 9)
    yield f"{'Business days':<14}{'issues':>{width}}" + "".join(f"{name:>8}" for name in _FEWEST_ISSUES)
    for clock, count in counts.items():
        label = f"{clock.title()} time"
        timed = total["resolved" if clock == "lead" else "started"]
        cells = "".join(
            _cell(total[f"{clock}_{name}_business_days"] if timed >= fewest else None)
            for name, fewest in _FEWEST_ISSUES.items()
        )
        yield f"{label:<14}{count:>{width}}{cells}"


def _coverage(total: dict[str, Any]) -> Iterator[str]:
    """In counts, since "100%" would read as if every issue had a cycle time."""
    worked_on = total["were_in_progress"]
    if worked_on:
        covered = round(total["started_coverage"] * worked_on)
        yield (
            f"Started coverage: {covered:,} of the {worked_on:,} issues, finished or open,"
            " that were ever in a working status."
        )


def _cell(figure: float | None) -> str:
    return "-".rjust(8) if figure is None else f"{figure:8.1f}"
