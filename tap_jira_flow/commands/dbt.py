"""`jira-flow dbt`."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._engines import extra_field_flag, field_types_flag, read_plan
from tap_jira_flow.commands._flags import DEFINITIONS, definition_flags, read_definitions
from tap_jira_flow.commands._tables import chosen, include_flag
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.paths import local_path

_FOR_SOURCES = ("source_name", "include", "database")


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--sources", is_flag=True, help="Write only a sources file for the finished tables, for any adapter.")
@click.option(
    "--schema", help="Where the loader put the tables. [default: tap_jira_flow, or with --sources jira_tables]"
)
@click.option("--source-name", help="Its name in dbt, with --sources. [default: jira_flow]")
@include_flag
@extra_field_flag
@field_types_flag
@definition_flags("database", *(name for name in DEFINITIONS if name != "data"))
def command(folder: str, sources: bool, schema: str | None, **flags: Any) -> None:
    """Write the transform into DIR as a dbt project for PostgreSQL, or the finished tables as dbt sources."""
    own = {name: flags.pop(name) for name in _FOR_SOURCES}
    if sources:
        if any(flags.values()):
            raise SettingError("--sources describes the database as it is. Give definitions to jira-flow transform.")
        _write_sources(folder, schema or "jira_tables", **own)
    else:
        if any(own.values()):
            raise SettingError("--source-name, --include and --database go with --sources.")
        _write_project(folder, schema or "tap_jira_flow", **flags)


def _write_project(folder: str, schema: str, extra_fields: tuple[str, ...], field_types: str, **flags: Any) -> None:
    from tap_jira_flow.engines.dbt import write_project

    path = local_path(folder)
    write_project(read_plan("postgres", extra_fields, field_types, flags), schema, path)
    click.echo(f"Wrote the dbt project in {path}. Run `dbt build` there after each load.")


def _write_sources(folder: str, schema: str, source_name: str | None, include: tuple[str, ...], **flags: Any) -> None:
    from tap_jira_flow.engines.dbt_sources import write_sources
    from tap_jira_flow.warehouse.reading import opened
    from tap_jira_flow.warehouse.tables import tables

    path = local_path(folder)
    with opened(read_definitions(flags).database) as connection:
        wanted = chosen(tables(connection), include)
    click.echo(f"Wrote {write_sources(wanted, (source_name or 'jira_flow').strip(), schema, path)}")
