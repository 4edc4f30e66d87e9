"""`jira-flow report`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions


@click.command()
@definition_flags("database", "output")
def command(**flags: Any) -> None:
    """Draw the flow report as one offline HTML file."""
    from tap_jira_flow.report.render import write_report

    definitions = read_definitions(flags)
    click.echo(f"Wrote {write_report(definitions.database, definitions.output)}")
