"""What the last whole week finished, and whether that week, or the last few, differ by more than noise."""

from __future__ import annotations

from datetime import date, timedelta
from typing import Any

from tap_jira_flow.commands.digest.reader import MOST_LISTED, Reader
from tap_jira_flow.notify.message import Section
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.together import Slice
from tap_jira_flow.wording.phrases import counted, figure

Row = dict[str, Any]

_LAST_WEEK = "select max(week_start) from flow_weeks where not is_partial"
_WEEKS_COMPARED = "select max(weeks) from flow_periods where period = 'recent'"
_WEEK = "from flow_trends where {own} and measure in ('throughput', 'cycle_p50') and week_start = '{monday}'"
_CHANGES = "from flow_changes where {own} and measure in ('throughput', 'cycle_p85')"


def finished(reader: Reader) -> Section:
    [(monday,)] = reader.query(_LAST_WEEK)
    if monday is None:
        return Section("Finished work", [["The data holds no whole week yet."]])
    [(weeks,)] = reader.query(_WEEKS_COMPARED)
    slices = reader.slices.members
    own = f"({' or '.join(map(_own_rows, slices))})"
    points = reader.rows(_WEEK.format(own=own, monday=monday))
    changes = reader.rows(_CHANGES.format(own=own))
    stories = {each: [*_week(_of(each, points)), *_lately(_of(each, changes), weeks)] for each in slices}
    heading = _heading(reader, monday)
    if len(slices) == 1:
        return Section(heading, [[line] for line in stories[slices[0]]])
    # Noise is judged for one project or team at a time. A pair of them that has never finished anything is no news.
    items = [[f"{_name(each)}: {' '.join(lines)}"] for each, lines in stories.items() if _of(each, points)]
    total = sum(point["issues"] for point in points if point["measure"] == "throughput")
    return Section(heading, [[f"{_issues(total)} finished."]], items[:MOST_LISTED], len(items[MOST_LISTED:]))


def _heading(reader: Reader, monday: date) -> str:
    sunday = monday + timedelta(days=6)
    name = "Last week" if (reader.today - sunday).days <= 7 else "The data's last whole week"
    return f"{name}, {reader.day(monday)} to {reader.day(sunday)}"


def _week(points: dict[str, Row]) -> list[str]:
    if "throughput" not in points:
        return ["No issue was finished."]
    count = points["throughput"]
    usual = f"{round(count['centre'] or 0):,}"
    lines = [f"{_issues(count['issues'])} finished{_beside_usual(count, usual)}."]
    time = points.get("cycle_p50")
    if time and time["is_signal"]:
        median = f"{figure(time['value'])} business days{_beside_usual(time, figure(time['centre'] or 0))}"
        lines.append(f"Median cycle time was {median}.")
    return lines


def _beside_usual(point: Row, usual: str) -> str:
    if point["is_signal"] is None:
        return ""
    side = "higher" if point["value"] > point["centre"] else "lower"
    verdict = f"{side}, by more than noise" if point["is_signal"] else "within the noise"
    return f" (usually {usual}): {verdict}"


def _lately(changes: dict[str, Row], weeks: int | None) -> list[str]:
    """The figures of the overview's tiles, if they have changed by more than noise."""
    if not weeks or weeks == 1:
        return []
    claims = {
        "throughput": f"The last {weeks} weeks finished {{}} issues a week",
        "cycle_p85": f"In the last {weeks} weeks, 85% of cycle times were within {{}} business days",
    }
    return [
        f"{claim.format(figure(change['recent_value']))}{_beside_previous(change)}."
        for measure, claim in claims.items()
        if (change := changes.get(measure)) and change["verdict"] in {"better", "worse"}
    ]


def _beside_previous(change: Row) -> str:
    return f" (before, {figure(change['previous_value'])}): {change['verdict']}, by more than noise"


def _issues(count: int) -> str:
    return f"{counted(count, 'issue')} {'was' if count == 1 else 'were'}" if count else "No issue was"


def _own_rows(chosen: Slice) -> str:
    project, team, _ = chosen
    return f"project_key is not distinct from {literal(project)} and team is not distinct from {literal(team)}"


def _of(chosen: Slice, found: list[Row]) -> dict[str, Row]:
    return {row["measure"]: row for row in found if (row["project_key"], row["team"]) == chosen[:2]}


def _name(chosen: Slice) -> str:
    return ", ".join(filter(None, chosen))
