"""`jira-flow digest`: what a delivery lead would read in a minute."""

from __future__ import annotations

from datetime import datetime, timezone

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions
from tap_jira_flow.commands._terminal import echo_lines
from tap_jira_flow.errors import SettingError


@click.command()
@definition_flags("database")
@click.option("--project", "projects", metavar="KEY", multiple=True, help="A project's key or name. Repeatable.")
@click.option("--team", "teams", metavar="NAME", multiple=True, help="A team. Repeatable.")
@click.option("--send", is_flag=True, help="Deliver it to the addresses of notify, in place of printing it.")
def command(database: str | None, projects: tuple[str, ...], teams: tuple[str, ...], send: bool) -> None:
    """Print or send what needs attention, how last week went, and whether sprints and releases will make it."""
    from tap_jira_flow.commands.digest.compose import digest
    from tap_jira_flow.notify.message import as_text
    from tap_jira_flow.warehouse.reading import opened

    with opened(read_definitions({"database": database}).database) as connection:
        message = digest(connection, projects, teams, datetime.now(timezone.utc))
    if not send:
        echo_lines(as_text(message).split("\n"))
        return

    from tap_jira_flow.notify import sender
    from tap_jira_flow.settings.notify import read_notify

    addresses = read_notify()
    if not addresses:
        raise SettingError("--send needs an address in notify. Set JIRA_FLOW_NOTIFY in .env.")
    sender.send(addresses, message)
    echo_lines([f"Sent: {message.title}"])
