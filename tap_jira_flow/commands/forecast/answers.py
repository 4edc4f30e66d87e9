"""Puts together the lines of each kind of answer: the plain one first, and then what stands behind it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from tap_jira_flow.commands._issues import find_issue
from tap_jira_flow.commands._names import choose
from tap_jira_flow.commands._slices import Slices, find_slices
from tap_jira_flow.commands.forecast import grid, subjects
from tap_jira_flow.commands.forecast.grid import Question
from tap_jira_flow.commands.forecast.issue import issue_answer
from tap_jira_flow.commands.forecast.scopes import scope_grid
from tap_jira_flow.commands.forecast.slices import back_test_table, slice_answer
from tap_jira_flow.commands.forecast.subjects import Scope, Typed
from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.wording.backtests import issue_conclusion, scope_conclusion
from tap_jira_flow.wording.outlook import outlooks, scope_answers

_MOST_LISTED = 5
# What is released, or has neither a date ahead nor any movement, is no longer at risk.
_AT_RISK = """
    (kind, scope_id) in (
        select kind, scope_id
        from flow_scope_outlook
        semi join (
            select kind, scope_id
            from fct_scope inner join int_counted_issues using (issue_id)
            where removed_at is null and ended_at is null and {condition}
        ) using (kind, scope_id)
        where (is_active or due_day >= '{today}')
            and not (kind = 'version' and scope_id in (select id from jira_versions where is_released))
        order by risk_rank
        limit {most}
    )
"""


class Answers:
    def __init__(self, connection: DuckDBPyConnection, question: Question) -> None:
        self._connection = connection
        self._question = question
        [(synced_at, zone)] = self._query("select synced_at at time zone timezone, timezone from flow_sync")
        self._today: date = synced_at.date()
        self._last_sync = f"{synced_at:%a %Y-%m-%d %H:%M} {zone}"

    def lines(self, typed: Typed) -> Iterator[str]:
        typed.check()
        self._check_question(typed)
        if typed.issue is not None:
            yield from self._issue(find_issue(self._connection, typed.issue))
        elif typed.epic is not None:
            yield from self._scope(subjects.find_epic(self._query, typed.epic, typed.projects))
        elif typed.version is not None:
            yield from self._scope(subjects.find_version(self._query, typed.version, typed.projects))
        elif typed.sprint is not None:
            yield from self._sprints(self._find_slices(typed), typed.sprint)
        else:
            yield from self._slices(self._find_slices(typed))
        if self._question.has_details:
            yield from self._back_tests()

    def _check_question(self, typed: Typed) -> None:
        by_day, issues, _ = self._question
        if typed.sprint is not None and (by_day or issues):
            raise SettingError("--sprint goes with neither --by nor --issues: its own end and issues are forecast.")
        if typed.issue is not None and issues:
            raise SettingError("Give only one of --issue and --issues.")
        if by_day:
            [(first_day, last_day)] = self._query("select min(day), max(day) from int_forecast_horizons")
            if first_day and not first_day <= by_day <= last_day:
                raise SettingError(f"--by: {by_day} is not in the year from the last sync, {first_day} to {last_day}.")

    def _find_slices(self, typed: Typed) -> Slices:
        return find_slices(self._query, typed.projects, typed.teams, typed.issue_types)

    def _issue(self, issue_id: str) -> Iterator[str]:
        own_row = f"from fct_issues where issue_id = {literal(issue_id)}"
        [(key, summary)] = self._query(f"select issue_key, summary {own_row}")
        yield self._heading(f"{key} ({summary})" if summary else key)
        yield from issue_answer(self._connection, issue_id, self._question.by_day, self._today)

    def _scope(self, scope: Scope) -> Iterator[str]:
        yield self._heading(scope.title)
        answers = list(scope_answers(self._connection, scope.condition).values())
        yield from answers[0].sentences() if answers else ["No work is left in it."]
        if answers and any(self._question):
            yield ""
            yield from scope_grid(self._query, scope, self._question)

    def _sprints(self, slices: Slices, name: str) -> Iterator[str]:
        sprints = subjects.open_sprints(self._query, slices)
        title = f"the open sprints of {slices.title}"
        if name:
            sprints = [choose(self._query, "--sprint", name, sprints, among="no open sprint")]
            title = sprints[0].label
        yield self._heading(title)
        if not sprints:
            yield "No sprint is open."
        for answer in scope_answers(self._connection, _among(sprint.value for sprint in sprints)).values():
            if len(sprints) > 1:
                yield ""
            yield from answer.sentences()

    def _slices(self, slices: Slices) -> Iterator[str]:
        yield self._heading(slices.title)
        yield from slice_answer(self._query, slices, self._question, self._today)
        sprint_ids = [sprint.value for sprint in subjects.open_sprints(self._query, slices)]
        sprints = [outlook.headline() for outlook in outlooks(self._connection, _among(sprint_ids)).values()]
        if len(sprints) > _MOST_LISTED:
            sprints[_MOST_LISTED:] = [f"And {len(sprints) - _MOST_LISTED:,} more, which --sprint lists."]
        yield from _section("Open sprints, least likely first:" if len(sprints) > 1 else "Open sprint:", sprints)
        riskiest = _AT_RISK.format(condition=slices.condition, today=self._today, most=_MOST_LISTED)
        at_risk = outlooks(self._connection, riskiest)
        headlines = [outlook.prefix() + outlook.headline() for outlook in at_risk.values()]
        yield from _section("Epics and versions, most at risk first:", headlines)

    def _back_tests(self) -> Iterator[str]:
        yield from ["", scope_conclusion(self._connection)]
        yield from back_test_table(self._query, "from flow_scope_backtest")
        yield from ["", issue_conclusion(self._connection)]
        bands = self._query("select said, happened, cases from flow_issue_backtest order by band")
        if bands:
            yield from grid.aligned(
                [
                    ["Chance that was given", *(f"{said:.0%}" for said, _, _ in bands)],
                    ["Share that was finished", *(f"{happened:.0%}" for _, happened, _ in bands)],
                    ["Past forecasts", *(f"{cases:,}" for _, _, cases in bands)],
                ]
            )

    def _heading(self, title: str) -> str:
        return f"Forecast for {title}, from the last sync: {self._last_sync}."

    def _query(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql).fetchall()


def _among(sprint_ids: Iterable[str]) -> str:
    return f"kind = 'sprint' and scope_id in ({', '.join(map(literal, [None, *sprint_ids]))})"


def _section(heading: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {line}" for line in lines]
    return ["", heading, *indented] if indented else []
