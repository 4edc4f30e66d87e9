"""`jira-flow collect`."""

from __future__ import annotations

import logging
from pathlib import Path

import click

from tap_jira_flow.errors import needs_extra


@click.command()
@click.option("--once", is_flag=True, help="Poll once and exit, as for cron.")
@click.option("--sources", type=Path, help="The settings file. [default: sources.yaml, if there is one]")
def command(once: bool, sources: Path | None) -> None:
    """Poll Jira and publish each changed issue to Kafka."""
    with needs_extra("kafka"):
        from tap_jira_flow.events.collector.loop import run_collector
        from tap_jira_flow.settings.collector import load_config

    logging.getLogger().setLevel(logging.INFO)
    run_collector(load_config(sources), once=once)
