"""`jira-flow transform`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import DEFINITIONS, definition_flags, read_definitions


@click.command()
@definition_flags("database", *DEFINITIONS)
def command(**flags: Any) -> None:
    """Build the DuckDB database from the Parquet files."""
    from tap_jira_flow.warehouse.database import build

    verdict = build(read_definitions(flags))
    click.echo(verdict.summary)
    for warning in verdict.warnings:
        click.echo(f"Warning: {warning}", err=True)
