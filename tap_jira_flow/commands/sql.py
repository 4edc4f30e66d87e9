"""`jira-flow sql`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from tap_jira_flow.commands._engines import extra_field_flag, read_plan, schema_flag
from tap_jira_flow.commands._flags import DEFINITIONS, definition_flags

# A pipe's status is that of its last program, and a client that is given nothing succeeds. No engine accepts this.
_FAILING_SCRIPT = "\\set ON_ERROR_STOP on\nselect jira_flow_sql_failed_so_nothing_was_built;"


@contextmanager
def _failing_the_client_too() -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:  # --help
        raise
    except BaseException:
        if not sys.stdout.isatty():
            click.echo(_FAILING_SCRIPT)
        raise


class _ScriptCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _failing_the_client_too():
            return super().parse_args(ctx, args)


@click.command(cls=_ScriptCommand)
@click.option("--dialect", required=True, help="postgres or spark. Any other that sqlglot knows is untested.")
@schema_flag
@click.option("--into", metavar="SCHEMA", help="Where to build. It is created if need be. [default: the current one]")
@extra_field_flag
@definition_flags(*DEFINITIONS)
def command(dialect: str, schema: str, into: str | None, extra_fields: tuple[str, ...], **flags: Any) -> None:
    """Print the transform for another SQL engine."""
    with _failing_the_client_too():
        from tap_jira_flow.warehouse.dialects import script

        click.echo(script(read_plan(dialect, extra_fields, flags), schema, into))
