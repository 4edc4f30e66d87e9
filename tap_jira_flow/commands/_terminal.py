"""Prints what holds text from Jira, which must not steer the terminal."""

from __future__ import annotations

from collections.abc import Iterable

import click


def echo_lines(lines: Iterable[str]) -> None:
    """All of them or, if one cannot be made, none."""
    printable = ["".join(each if each.isprintable() else " " for each in line) for line in lines]
    click.echo("\n".join(printable))
