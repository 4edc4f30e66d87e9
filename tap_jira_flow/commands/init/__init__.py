"""`jira-flow init`."""

from __future__ import annotations

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, default=".")
@click.option("--project", "projects", multiple=True, help="A project key. Repeatable. [default: ask, or take all]")
@click.option("--timezone", help="The zone of business days, such as Europe/Berlin. [default: ask, or UTC]")
def command(folder: Path, projects: tuple[str, ...], timezone: str | None) -> None:
    """Read the site, and write a project with fitting definitions into DIR, or join the one there."""
    from tap_jira_flow.commands.init.run import start_project

    start_project(folder, projects, timezone)
