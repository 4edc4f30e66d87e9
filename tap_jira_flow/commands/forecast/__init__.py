"""`jira-flow forecast`: looks up what the SQL has forecast, and puts it in words."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import click

from tap_jira_flow.commands._flags import Command, definition_flags, read_definitions
from tap_jira_flow.commands._terminal import echo_lines
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs

_MOST_ISSUES = 999_999


def issue_count(typed: str) -> int:
    """Thousands may be set apart, as the answers do."""
    digits = re.sub(r"(?<=\d)[,.'\s](?=\d{3}\b)", "", typed)
    return inputs.integer(1, _MOST_ISSUES)(digits)


def _option(
    flag: str, metavar: str, description: str, parse: Callable[[str], Any] = inputs.text, **more: Any
) -> Callable[[Command], Command]:
    def read(_context: click.Context, _option: click.Parameter, typed: str | None) -> Any:
        try:
            return None if typed is None else parse(typed)
        except ValueError as error:
            raise SettingError(f"{flag}: {error}.") from None

    return click.option(flag, metavar=metavar, help=description, callback=read, **more)


@click.command()
@click.option("--project", "projects", metavar="KEY", multiple=True, help="A project's key or name. Repeatable.")
@click.option("--team", "teams", metavar="NAME", multiple=True, help="A team. Repeatable.")
@click.option("--issue-type", "issue_types", metavar="NAME", multiple=True, help="An issue type. Repeatable.")
@_option("--epic", "KEY", "An epic's key, address or summary.")
@_option("--version", "NAME", "A version's name or id.")
@_option("--sprint", "[NAME]", "An open sprint's name or id. With neither, each one.", is_flag=False, flag_value="")
@_option("--issue", "KEY", "One issue's key, id or address.")
@_option("--by", "DATE", "Ask how many issues will be finished by the end of this day.", inputs.day)
@_option("--issues", "N", "Ask when this many issues will be finished.", issue_count)
@click.option("--details", is_flag=True, help="Add every confidence's dates, the pace, and all back-tests.")
@definition_flags("database")
def command(database: str | None, details: bool, **typed: Any) -> None:
    """Forecast whether an epic, version, sprint or issue will be done in time, or how many issues by when."""
    from tap_jira_flow.commands.forecast.answers import Answers
    from tap_jira_flow.commands.forecast.grid import Question
    from tap_jira_flow.commands.forecast.subjects import Typed
    from tap_jira_flow.warehouse.reading import opened

    question = Question(typed.pop("by"), typed.pop("issues"), details)
    definitions = read_definitions({"database": database})
    with opened(definitions.database) as connection:
        echo_lines(Answers(connection, question).lines(Typed(**typed)))
