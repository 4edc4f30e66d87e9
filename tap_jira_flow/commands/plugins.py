"""`jira-flow plugins`."""

from __future__ import annotations

import click

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.paths import local_path


@click.command()
@click.option("--kafka", is_flag=True, help="Also add the Kafka loader, and the job events.")
def command(*, kafka: bool) -> None:
    """Renew what Meltano knows of the plugins, after an upgrade."""
    from tap_jira_flow.commands.init import joining
    from tap_jira_flow.commands.init.folder import writing_in
    from tap_jira_flow.settings import project

    project.enter()
    folder = local_path("")
    if not (folder / "meltano.yml").is_file() or joining.is_needed():
        raise SettingError("There is no project with jira-flow here. Run jira-flow init first.")
    with writing_in(folder):
        joining.renew(folder)
        if kafka:
            joining.add_kafka(folder)
