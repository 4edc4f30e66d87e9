"""`jira-flow init`."""

from __future__ import annotations

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
def command(folder: Path) -> None:
    """Write a Meltano project into DIR, overwriting nothing."""
    from tap_jira_flow.settings.project import create

    for name, is_new in create(folder).items():
        click.echo(f"{'Wrote' if is_new else 'Kept your'} {folder / name}")
    click.echo(f"Next, in {folder}: copy .env.example to .env and fill it in, then run jira-flow check.")
