"""`jira-flow sync`: the tap, the loader, the transform and the report, without Meltano."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tap_jira_flow.commands._flags import DEFINITIONS, config_flag, definition_flags, project_flag, read_definitions
from tap_jira_flow.commands._overrides import advising, knowing_projects
from tap_jira_flow.commands.transform import print_verdict
from tap_jira_flow.settings.options import read_json

if TYPE_CHECKING:
    from tap_jira_flow.warehouse.verdict import Verdict


@click.command()
@click.option("--full-refresh", is_flag=True, help="Set the state aside, and read the whole scope again.")
@config_flag
@project_flag
@definition_flags("database", "output", *DEFINITIONS)
def command(full_refresh: bool, config: str | None, projects: tuple[str, ...], **flags: Any) -> None:
    """Extract what has changed, measure, and draw the report. Needs no Meltano."""
    from tap_jira_flow.commands._alerts import Alarm
    from tap_jira_flow.commands.sync.job import make_job
    from tap_jira_flow.commands.sync.run import run_job

    alarm = Alarm("jira-flow sync", flags["data"])
    with alarm.watching():
        tap_config = read_json(config, "--config") if config else None
        alarm.tap_config = (tap_config or {}) | ({"project_keys": list(projects)} if projects else {})
        definitions = knowing_projects(read_definitions(flags), tap_config)
        job = make_job(definitions, tap_config, list(projects), is_data_given=bool(flags["data"]))
        with advising(definitions, flags):
            run_job(job, _announce, full_refresh=full_refresh)


def _announce(verdict: Verdict, report: Path | str) -> None:
    print_verdict(verdict)
    click.echo(f"\nReport: {report.as_uri() if isinstance(report, Path) else report}")
