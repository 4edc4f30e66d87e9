"""The flags that `sql` and `dbt` share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from tap_jira_flow.commands._flags import read_definitions
from tap_jira_flow.commands._overrides import knowing_projects

if TYPE_CHECKING:
    from tap_jira_flow.engines.plan import Plan

schema_flag = click.option(
    "--schema", default="tap_jira_flow", show_default=True, help="Where the loader put the streams' tables."
)
extra_field_flag = click.option(
    "--extra-field", "extra_fields", multiple=True, help="One of the tap's extra_fields. Repeatable."
)
field_types_flag = click.option(
    "--field-types",
    default="",
    metavar="COLUMN:TYPE,…",
    help="The extra fields' types, as runs.field_types has them. [default: text]",
)


def read_plan(dialect: str, extra_fields: tuple[str, ...], field_types: str, flags: dict[str, Any]) -> Plan:
    from tap_jira_flow.engines.plan import Plan
    from tap_jira_flow.settings.project import plugin_config
    from tap_jira_flow.settings.tap import Settings

    definitions = knowing_projects(read_definitions(flags))
    config = {"extra_fields": list(extra_fields)} if extra_fields else plugin_config("tap-jira-flow", ["extra_fields"])
    return Plan(definitions, dialect, Settings.load_one("extra_fields", config), field_types)
