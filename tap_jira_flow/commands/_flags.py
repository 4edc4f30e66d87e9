"""The settings of the transform and the report, as flags."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from tap_jira_flow.settings.definitions import Definitions

Command = Callable[..., None]

_SINGULAR_FLAGS = {
    "holidays": "--holiday",
    "issue_levels": "--issue-level",
    "exclude_resolutions": "--exclude-resolution",
    "exclude_issue_types": "--exclude-issue-type",
}
DEFINITIONS = [name for name in Definitions.options() if name not in {"database", "output"}]


def definition_flags(*names: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name in reversed(names):
            spec = Definitions.options()[name]
            flag = _SINGULAR_FLAGS.get(name, f"--{name.replace('_', '-')}")
            notes = [" Repeatable."] if spec.kind == "array" else []
            notes += [f" [default: {spec.default}]"] if spec.default else []
            text = spec.description + "".join(notes)
            command = click.option(flag, name, multiple=spec.kind == "array", help=text)(command)
        return command

    return decorate


def read_definitions(flags: dict[str, Any]) -> Definitions:
    from tap_jira_flow.settings.project import plugin_config

    given = {name: value for name, value in flags.items() if value}
    return Definitions.load(plugin_config("jira-flow", Definitions.options()) | given)
