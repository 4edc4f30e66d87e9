"""One issue's own chance."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.issues import STANDINGS, chance_sentence, standing
from tap_jira_flow.wording.phrases import listed, percent, spoken_day


def issue_answer(connection: DuckDBPyConnection, issue_id: str, by_day: date | None, today: date) -> Iterator[str]:
    own = f"where issue_id = {literal(issue_id)}"
    columns = "status, issue_level, due_date, ended_at is null as is_open"
    [issue] = rows(connection, f"select {columns} from fct_issues {own}")
    chances = dict(connection.execute(f"select weeks, chance from flow_issue_forecast {own} order by weeks").fetchall())
    if not issue["is_open"]:
        yield f"It is no longer open: its status is {issue['status']}."
    elif not chances and issue["issue_level"] == "epic":
        yield "It is an epic, so ask with --epic."
    elif not chances:
        yield "No forecast. Issues of its level or type count in no figure."
    else:
        [now] = rows(connection, f"from ({STANDINGS}) {own}")
        yield chance_sentence(chances)
        yield f"Where it stands: {standing(now)}."
        due_day = issue["due_date"]
        if due_day and due_day < today:
            yield f"It was due on {spoken_day(due_day, today)}."
        elif due_day:
            yield f"It is due on {spoken_day(due_day, today)}. {_around(due_day, chances, today)}"
        if by_day:
            yield _around(by_day, chances, today)


def _around(day: date, chances: dict[int, float], today: date) -> str:
    """Chances are for whole weeks, so these are the nearest on either side of the day."""
    by_day = {today + timedelta(weeks=weeks): chance for weeks, chance in chances.items()}
    before = [each for each in by_day if each <= day][-1:]
    after = [each for each in by_day if each >= day][:1]
    nearest = [f"{percent(by_day[each])} by {spoken_day(each, today)}" for each in sorted({*before, *after})]
    return f"The chance is {listed(nearest)}."
