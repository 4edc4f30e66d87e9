"""Reads the checks and the summary of a freshly built database, and puts them into words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tap_jira_flow.errors import SettingError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_STATISTICS = ("mean", "p50", "p70", "p85", "p95")


@dataclass(frozen=True)
class Verdict:
    summary: str
    warnings: list[str]


def judge(database: DuckDBPyConnection) -> Verdict:
    """Raises if the numbers would be wrong."""
    if sites := rows(database, "from check_sites order by site"):
        names = " and ".join(row["site"] for row in sites)
        raise SettingError(f"--data holds extracts of {names}. Give each site its own destination_path.")
    if rows(database, "from check_shifted_times limit 1"):
        raise SettingError("The loader of --data stored local times without their zone. Load again in UTC.")
    if unmatched := rows(database, "from check_unmatched_statuses order by all"):
        known = rows(database, "select distinct current_name from int_statuses order by all")
        raise SettingError(
            " ".join(f"{row['setting']}: no status is called {row['value']!r}." for row in unmatched)
            + f" The site has: {', '.join(row['current_name'] for row in known)}."
        )
    missed = missed_statuses(database)
    misses = "Started misses: " + ", ".join(f"{row['status']} ({row['issues']:,} issues)" for row in missed) + "."
    if missed and (low := rows(database, "from check_started_coverage order by breakdown, value")):
        shares = ", ".join(f"{row['started_coverage']:.0%} in {row['value']}" for row in low)
        raise SettingError(
            f"started covers too little of the work ({shares}), so cycle time would mislead. {misses}"
            " Add them to started, or lower min_started_coverage."
        )
    return Verdict(summary(database) + (f"\n{misses}" if missed else ""), caveats(database))


def caveats(database: DuckDBPyConnection) -> list[str]:
    """What a reader of the figures must know. The report shows these too."""
    window, found = window_of(database), []
    if not window["covered_from"]:
        projects = rows(database, "select project_key from int_coverage where covered_to is null order by all")
        names = ", ".join(project["project_key"] for project in projects) or "any project"
        found.append(
            f"No finished sync reaches the present for {names},"
            " so every period is incomplete. Sync without end_date, or choose a window_start anyway."
        )
    elif window["starts_early"]:
        found.append(f"The window is incomplete: the extracts cover it in full only from {window['covered_from']}.")
    if window["ends_late"]:
        found.append(f"The window is incomplete: it ends after the last sync, {window['synced_at']}.")
    if count := rows(database, "select count(*) as issues from check_incomplete_issues")[0]["issues"]:
        found.append(f"{count:,} issues are left out because their timelines are not stored whole. Sync again.")
    unmatched = rows(database, "from check_unmatched_exclusions order by all")
    return found + [f"{row['setting']}: no issue has {row['value']!r}." for row in unmatched]


def missed_statuses(database: DuckDBPyConnection) -> list[dict[str, Any]]:
    return rows(database, "from check_missed_statuses order by issues desc, status")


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
