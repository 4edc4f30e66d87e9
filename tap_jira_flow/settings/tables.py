"""What the tap of the finished tables reads."""

from __future__ import annotations

from dataclasses import dataclass

from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, option
from tap_jira_flow.settings.tap import MAP_OPTIONS, extra_streams_option

# Each spells out every day, and so has more rows than Jira has visits to a status.
HUGE_TABLES = ("flow_cumulative_flow", "flow_forecast_days", "flow_scope_forecast_days", "flow_wip_history")


@dataclass(frozen=True)
class TablesSettings(Options):
    handled_elsewhere = MAP_OPTIONS

    database: str | None = option("The DuckDB file. Unset means the one that the project's transform builds.")
    extra_streams: tuple[str, ...] = extra_streams_option(HUGE_TABLES)
    emit_activate_version_messages: bool = option(
        "Whether to tell the loader to retire the rows that have gone.", inputs.boolean, kind="boolean", default=True
    )
