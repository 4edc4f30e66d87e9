"""`jira-flow check`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import DEFINITIONS, config_flag, definition_flags, project_flag, read_definitions
from tap_jira_flow.settings.options import read_json


@click.command()
@config_flag
@project_flag
@definition_flags(*(name for name in DEFINITIONS if name != "data"))
def command(config: str | None, projects: tuple[str, ...], **flags: Any) -> None:
    """Test the connection, show each project's workflow, and say what the definitions would miss."""
    from tap_jira_flow.commands.check.run import describe
    from tap_jira_flow.notify import sender
    from tap_jira_flow.settings.notify import read_notify
    from tap_jira_flow.settings.project import plugin_config
    from tap_jira_flow.settings.tap import Settings

    definitions = read_definitions(flags)
    if addresses := read_notify():
        sender.check(addresses)
    typed = read_json(config, "--config") if config else plugin_config("tap-jira-flow", Settings.options())
    if projects:
        typed["project_keys"] = list(projects)
    for line in describe(Settings.load(typed), definitions):
        click.echo(line)
