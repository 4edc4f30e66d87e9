"""`jira-flow check`."""

from __future__ import annotations

import click

from tap_jira_flow.settings.options import read_json


@click.command()
@click.option("--config", type=str, help="A JSON file of tap settings, in place of meltano.yml.")
@click.option("--project", "projects", multiple=True, help="A project key, in place of project_keys. Repeatable.")
def command(config: str | None, projects: tuple[str, ...]) -> None:
    """Test the connection, and show the projects, fields and statuses."""
    from tap_jira_flow.jira.overview import describe
    from tap_jira_flow.settings.project import load_dotenv, plugin_config
    from tap_jira_flow.settings.tap import Settings

    load_dotenv()
    typed = read_json(config, "--config") if config else plugin_config("tap-jira-flow", Settings.options())
    for line in describe(Settings.load(typed | ({"project_keys": list(projects)} if projects else {}))):
        click.echo(line)
