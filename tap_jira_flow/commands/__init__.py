"""`jira-flow`. Each public module here is the command of its name.

A command parses its arguments and nothing more. It imports its own code when it runs, so that `--help` is quick.
"""

from __future__ import annotations

import importlib
import logging
import pkgutil
import sys

import click

from tap_jira_flow.errors import run_command


@click.group()
@click.version_option(package_name="tap-jira-flow")
def cli() -> None:
    """Lead and cycle time from Jira. What no flag sets is read from meltano.yml in the current folder."""


def main() -> None:
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            cli.add_command(importlib.import_module(f"{__name__}.{module.name}").command, module.name)
    run_command(cli)
