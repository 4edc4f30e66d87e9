"""`jira-flow`. Each public module or folder here is the command of its name.

A command parses its arguments and nothing more. It imports its own code when it runs, so that `--help` is quick.
"""

from __future__ import annotations

import atexit
import gc
import importlib
import logging
import pkgutil
import sys
from collections import Counter

import click

from tap_jira_flow.commands.sql import failing_the_client_too
from tap_jira_flow.errors import run_command


class _Commands(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            _refuse_repeated_flags(click.Context(command, parent=ctx, info_name=name, **command.context_settings), rest)
        return name, command, rest


def _refuse_repeated_flags(context: click.Context, arguments: list[str]) -> None:
    """Click would silently take the last value."""
    _, _, occurrences = context.command.make_parser(context).parse_args(list(arguments))
    for flag, count in Counter(occurrences).items():
        if count > 1 and isinstance(flag, click.Option) and not (flag.multiple or flag.is_flag):
            raise click.UsageError(f"{flag.opts[0]} takes one value, but is given {count} times.", context)


@click.group(cls=_Commands)
@click.version_option(package_name="tap-jira-flow")
def cli() -> None:
    """Lead and cycle time from Jira. Start with init, then sync. What no flag sets is read from meltano.yml."""


def main() -> None:
    atexit.register(gc.freeze)  # Or Python would search all its modules for garbage on the way out.
    is_service = sys.argv[1:2] in (["collect"], ["mcp"]) and "--once" not in sys.argv
    if not is_service:
        gc.set_threshold(200_000)  # Modules and rows hold no garbage, yet looking for it slows start-up and the run.
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            command = importlib.import_module(f"{__name__}.{module.name}").command
            command.short_help = command.get_short_help_str(limit=1000)  # Or the list would cut the sentence off.
            cli.add_command(command, module.name)
    prints_a_script = sys.argv[1:2] == ["sql"]
    run_command(failing_the_client_too()(cli) if prints_a_script else cli)
