"""`jira-flow mcp`: the database, for an assistant."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions
from tap_jira_flow.errors import needs_extra
from tap_jira_flow.settings.paths import local_path


@click.command()
@definition_flags("database")
def command(**flags: Any) -> None:
    """Serve the database to an assistant, over the Model Context Protocol on standard input and output."""
    with needs_extra("mcp"):
        from tap_jira_flow.commands.mcp.server import server

    database = local_path(read_definitions(flags).database).absolute()
    server(str(database)).run()
