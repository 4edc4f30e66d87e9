"""`jira-flow explain`: one issue's figures, and how they came about. It reads the facts and computes no clock."""

from __future__ import annotations

from typing import Any

import click

from tap_jira_flow.commands._flags import definition_flags, read_definitions
from tap_jira_flow.commands._terminal import echo_lines


@click.command()
@click.argument("key")
@definition_flags("database")
def command(key: str, **flags: Any) -> None:
    """Show one issue's timeline, its definitions and each of its clocks. KEY may be an id or a page's address."""
    from tap_jira_flow.commands.explain.facts import read_facts
    from tap_jira_flow.commands.explain.words import Explanation

    facts = read_facts(read_definitions(flags).database, key)
    echo_lines(Explanation(facts).lines())
