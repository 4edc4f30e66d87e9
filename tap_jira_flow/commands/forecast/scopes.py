"""The grid behind the answer for an epic or a version."""

from __future__ import annotations

from collections.abc import Iterator

from tap_jira_flow.commands._names import Query
from tap_jira_flow.commands.forecast import grid
from tap_jira_flow.commands.forecast.grid import Question, Row, day_text
from tap_jira_flow.commands.forecast.subjects import Scope
from tap_jira_flow.errors import SettingError
from tap_jira_flow.wording.phrases import counted


def scope_grid(query: Query, scope: Scope, question: Question) -> Iterator[str]:
    """A row for each question that was asked, and with the details its pace and every date."""
    own_rows = f"from flow_scope_forecast where {scope.condition} order by confidence"
    columns = "remaining, most_issues, issues_per_week, added_per_week, assumption = 'growing_scope'"
    remaining, most_issues, issues_per_week, added_per_week, is_growing = query(f"select {columns} {own_rows}")[0]
    if question.issues and question.issues > remaining:
        raise SettingError(f"--issues: it has only {counted(remaining, 'issue')} left.")
    own_days = f"from flow_scope_forecast_days where {scope.condition}"
    table = [grid.heading(query), *grid.asked_rows(query, own_days, question)]
    left = f"Left: {counted(remaining, 'issue')}. The figures below count only those."
    if question.has_details:
        growth = f"It grows by {added_per_week:,.1f} a week." if is_growing else "It is not growing."
        left = f"Left: {counted(remaining, 'issue')}. Pace: {issues_per_week or 0:,.1f} issues a week. {growth}"
        if is_growing:
            table.append(_days(query, "Finished, if it keeps growing", f"finish_day {own_rows}"))
        table.append(_days(query, "Finished, if nothing is added", f"fixed_scope_finish_day {own_rows}"))
        if most_issues < remaining:
            most = f"Most of it: {most_issues:,} of the {remaining:,}"
            table.append(_days(query, most, f"most_finish_day {own_rows}"))
    yield left
    yield from grid.aligned(table)


def _days(query: Query, label: str, selection: str) -> Row:
    return [label, *(day_text(day) for (day,) in query(f"select {selection}"))]
