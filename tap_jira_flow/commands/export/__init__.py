"""`jira-flow export`: a relation as a CSV, XLSX or Parquet file, or all of them as Parquet."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions
from tap_jira_flow.commands._tables import include_flag
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.paths import local_path


@click.command()
@click.argument("relation", required=False)
@click.option("--output", "-o", help="The file or, with --all, the folder. A URL too. [default: standard output]")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["csv", "xlsx", "parquet"], case_sensitive=False),
    help="[default: by the file's ending]",
)
@click.option("--all", "is_all", is_flag=True, help="Write every relation as Parquet, for a warehouse to read.")
@include_flag
@definition_flags("database")
def command(
    relation: str | None,
    output: str | None,
    format_name: str | None,
    is_all: bool,
    include: tuple[str, ...],
    **flags: Any,
) -> None:
    """Write a relation as CSV, XLSX or Parquet. The default, stages, is the cohort with a date for each stage."""
    from tap_jira_flow.commands.export.builds import export_all
    from tap_jira_flow.commands.export.formats import export

    output = (output or "").strip()
    location = output if "://" in output else str(Path(output).expanduser().absolute())
    database = local_path(read_definitions(flags).database)
    if is_all:
        if relation or format_name not in {None, "parquet"} or not output:
            raise SettingError(
                "--all needs a folder or URL as --output. It takes no relation, and writes only Parquet."
            )
        click.echo(export_all(database, location, include))
    elif include:
        raise SettingError("--include goes with --all. For one relation, give its name: jira-flow export NAME")
    elif output:
        count = export(database, relation or "stages", location, format_name)
        click.echo(f"Wrote {count:,} rows to {output}")
    else:
        export(database, relation or "stages", None, format_name)
