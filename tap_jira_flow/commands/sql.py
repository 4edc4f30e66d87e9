"""`jira-flow sql`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import DEFINITIONS, definition_flags, read_definitions


@click.command()
@click.option("--dialect", required=True, help="postgres or spark. Any other that sqlglot knows is untested.")
@click.option("--schema", default="tap_jira_flow", show_default=True, help="Where the loader put the streams' tables.")
@definition_flags(*DEFINITIONS)
def command(dialect: str, schema: str, **flags: Any) -> None:
    """Print the transform for another SQL engine."""
    from tap_jira_flow.warehouse.dialects import script

    click.echo(script(read_definitions(flags), dialect, schema))
