"""`jira-flow resend`."""

from __future__ import annotations

from pathlib import Path

import click

from tap_jira_flow.errors import needs_extra
from tap_jira_flow.settings.options import read_json


@click.command()
@click.option("--sources", type=Path, help="The settings file. [default: sources.yaml, if there is one]")
@click.option("--config", type=str, help="A JSON file of the Kafka loader's settings, in place of sources.yaml.")
def command(sources: Path | None, config: str | None) -> None:
    """Send the dead letters to Kafka again."""
    with needs_extra("kafka"):
        from tap_jira_flow.kafka.resend import resend_dead_letters
        from tap_jira_flow.settings.collector import load_kafka_settings
        from tap_jira_flow.settings.kafka import load_loader_settings
        from tap_jira_flow.settings.project import load_dotenv

    load_dotenv()
    settings = load_loader_settings(read_json(config, "--config")) if config else load_kafka_settings(sources)
    click.echo(f"Sent {resend_dead_letters(settings)} dead letters.")
