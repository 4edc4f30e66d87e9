"""Which of the finished tables `export --all` and `dbt --sources` hand on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs

if TYPE_CHECKING:
    from tap_jira_flow.warehouse.tables import Table

include_flag = click.option(
    "--include", multiple=True, metavar="RELATION", help="A huge relation that is otherwise left out. Repeatable."
)


def chosen(tables: Sequence[Table], include: Sequence[str]) -> list[Table]:
    wanted = {name.lower() for name in inputs.words(list(include))}
    unknown = sorted(wanted - {table.name for table in tables})
    if unknown:
        choices = ", ".join(table.name for table in tables if not table.is_default)
        raise SettingError(f"--include: there is no relation {unknown[0]}. Those left out are {choices}.")
    return [table for table in tables if table.is_default or table.name in wanted]
