"""`jira-flow`: parses arguments and nothing more. Each command imports its own code, so that `--help` is quick."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tap_jira_flow.errors import needs_extra, run_command
from tap_jira_flow.options import read_json
from tap_jira_flow.warehouse.definitions import Definitions

if TYPE_CHECKING:
    Command = Callable[..., None]

_SINGULAR_FLAGS = {
    "holidays": "--holiday",
    "exclude_resolutions": "--exclude-resolution",
    "exclude_issue_types": "--exclude-issue-type",
}
_DEFINITIONS = [name for name in Definitions.options() if name not in {"database", "output"}]


def _flags(*names: str) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name in reversed(names):
            spec = Definitions.options()[name]
            flag = _SINGULAR_FLAGS.get(name, f"--{name.replace('_', '-')}")
            notes = [" Repeatable."] if spec.kind == "array" else []
            notes += [f" [default: {spec.default}]"] if spec.default else []
            text = spec.description + "".join(notes)
            command = click.option(flag, name, multiple=spec.kind == "array", help=text)(command)
        return command

    return decorate


def _definitions(flags: dict[str, Any]) -> Definitions:
    from tap_jira_flow.project import plugin_config

    given = {name: value for name, value in flags.items() if value}
    return Definitions.load(plugin_config("jira-flow", Definitions.options()) | given)


@click.group()
@click.version_option(package_name="tap-jira-flow")
def cli() -> None:
    """Lead and cycle time from Jira. What no flag sets is read from meltano.yml in the current folder."""


@cli.command()
@click.option("--dir", "folder", type=Path, default="output/demo", show_default=True, help="Where the demo works.")
def demo(folder: Path) -> None:
    """Run the whole Meltano job against a simulated Jira."""
    from tap_jira_flow.showcase import run_demo

    run_demo(folder)


@cli.command()
@click.argument("folder", metavar="DIR", type=Path)
def init(folder: Path) -> None:
    """Write a Meltano project into DIR, overwriting nothing."""
    from tap_jira_flow.project import create

    for name, is_new in create(folder).items():
        click.echo(f"{'Wrote' if is_new else 'Kept your'} {folder / name}")
    click.echo(f"Next, in {folder}: copy .env.example to .env and fill it in, then run jira-flow check.")


@cli.command()
@click.option("--config", type=str, help="A JSON file of tap settings, in place of meltano.yml.")
@click.option("--project", "projects", multiple=True, help="A project key, in place of project_keys. Repeatable.")
def check(config: str | None, projects: tuple[str, ...]) -> None:
    """Test the connection, and show the projects, fields and statuses."""
    from tap_jira_flow.check import describe
    from tap_jira_flow.project import load_dotenv, plugin_config
    from tap_jira_flow.settings import Settings

    load_dotenv()
    typed = read_json(config, "--config") if config else plugin_config("tap-jira-flow", Settings.options())
    for line in describe(Settings.load(typed | ({"project_keys": list(projects)} if projects else {}))):
        click.echo(line)


@cli.command()
@_flags("database", *_DEFINITIONS)
def transform(**flags: Any) -> None:
    """Build the DuckDB database from the Parquet files."""
    from tap_jira_flow.warehouse.database import build

    verdict = build(_definitions(flags))
    click.echo(verdict.summary)
    for warning in verdict.warnings:
        click.echo(f"Warning: {warning}", err=True)


@cli.command()
@_flags("database", "output")
def report(**flags: Any) -> None:
    """Draw the flow report as one offline HTML file."""
    from tap_jira_flow.report.render import write_report

    definitions = _definitions(flags)
    click.echo(f"Wrote {write_report(definitions.database, definitions.output)}")


@cli.command()
@click.option("--dialect", required=True, help="postgres or spark. Any other that sqlglot knows is untested.")
@click.option("--schema", default="tap_jira_flow", show_default=True, help="Where the loader put the streams' tables.")
@_flags(*_DEFINITIONS)
def sql(dialect: str, schema: str, **flags: Any) -> None:
    """Print the transform for another SQL engine."""
    from tap_jira_flow.warehouse.dialects import script

    click.echo(script(_definitions(flags), dialect, schema))


@cli.command()
@click.option("--once", is_flag=True, help="Poll once and exit, as for cron.")
@click.option("--sources", type=Path, help="The settings file. [default: sources.yaml, if there is one]")
def collect(once: bool, sources: Path | None) -> None:
    """Poll Jira and publish each changed issue to Kafka."""
    with needs_extra("kafka"):
        from tap_jira_flow.collector.config import load_config
        from tap_jira_flow.collector.loop import run_collector

    logging.getLogger().setLevel(logging.INFO)
    run_collector(load_config(sources), once=once)


@cli.command()
@click.option("--sources", type=Path, help="The settings file. [default: sources.yaml, if there is one]")
@click.option("--config", type=str, help="A JSON file of the Kafka loader's settings, in place of sources.yaml.")
def resend(sources: Path | None, config: str | None) -> None:
    """Send the dead letters to Kafka again."""
    with needs_extra("kafka"):
        from tap_jira_flow.collector.config import load_kafka_settings
        from tap_jira_flow.kafka.publisher import resend_dead_letters
        from tap_jira_flow.kafka.settings import KafkaSettings

    settings = KafkaSettings.load(read_json(config, "--config")) if config else load_kafka_settings(sources)
    click.echo(f"Sent {resend_dead_letters(settings)} dead letters.")


def main() -> None:
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    run_command(cli)
