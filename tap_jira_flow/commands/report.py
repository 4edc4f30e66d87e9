"""`jira-flow report`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions


@click.command()
@definition_flags("database", "output")
@click.option("--project", "projects", multiple=True, metavar="KEY", help="Hold only this project's data. Repeatable.")
@click.option("--team", "teams", multiple=True, metavar="NAME", help="Hold only this team's data. Repeatable.")
def command(projects: tuple[str, ...], teams: tuple[str, ...], **flags: Any) -> None:
    """Draw the flow report as one offline HTML file."""
    from tap_jira_flow.report.render import write_report

    definitions = read_definitions(flags)
    click.echo(f"Wrote {write_report(definitions.database, definitions.output, projects, teams)}")
