"""`jira-flow transform`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from tap_jira_flow.commands._flags import DEFINITIONS, definition_flags, read_definitions

if TYPE_CHECKING:
    from tap_jira_flow.warehouse.verdict import Verdict


@click.command()
@definition_flags("database", *DEFINITIONS)
def command(**flags: Any) -> None:
    """Build the DuckDB database from the Parquet files."""
    from tap_jira_flow.warehouse.database import build

    print_verdict(build(read_definitions(flags)))


def print_verdict(verdict: Verdict) -> None:
    click.echo(verdict.summary)
    for warning in verdict.warnings:
        click.echo(f"Warning: {warning}", err=True)
