"""Every relation of the transform, in the order it is built, as DuckDB SQL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tap_jira_flow.bundled import bundled
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse.text import literal

# Tables: the contract's two relations, what leads to them, and small look-ups. No table holds a clock.
_TABLES = """
    stg_runs stg_listings stg_extractions stg_live_issues stg_statuses stg_periods jira_issues jira_status_segments
    int_projects int_coverage int_window int_calendar int_status_names int_status_matches int_statuses
    check_incomplete_issues check_shifted_times
"""
_VIEWS = """
    int_visits int_issues int_spans int_business_days
    flow_cohort flow_summary flow_weeks flow_team_throughput flow_throughput flow_aging_wip
    flow_wip_changes flow_daily_wip flow_stages flow_stage_changes flow_cumulative_flow
    flow_time_in_status flow_rework flow_efficiency flow_data_quality
    flow_distribution flow_periods flow_slices flow_status_slices
    check_sites check_unmatched_statuses check_unmatched_exclusions check_started_coverage check_missed_statuses
"""


class Model(NamedTuple):
    name: str
    is_table: bool
    query: str


def models(definitions: Definitions) -> list[Model]:
    files = {path.stem: path for path in bundled("transform").glob("*/*.sql")}
    tables = _TABLES.split()
    built = [Model(name, name in tables, files[name].read_text("utf-8")) for name in [*tables, *_VIEWS.split()]]
    return [*_parameters(definitions), *built]


def _parameters(d: Definitions) -> list[Model]:
    if not d.started:
        raise SettingError("Say which statuses start the cycle: --started, or started in meltano.yml.")
    settings = {
        "timezone text": d.timezone.key,
        **dict(zip(("window_start timestamptz", "window_end timestamptz"), d.window(), strict=True)),
        "min_started_coverage double": d.min_started_coverage,
        "holiday_country text": d.holiday_country and d.holiday_country.upper(),
    }

    def listed(name: str, *settings: str) -> Model:
        return _rows(name, ["setting text", "value text"], [(s, value) for s in settings for value in getattr(d, s)])

    return [
        _rows("param_settings", list(settings), [tuple(settings.values())]),
        _rows("param_working_days", ["iso_day int"], [(day,) for day in d.working_days]),
        _rows("param_holidays", ["day date"], [(day,) for day in d.all_holidays()]),
        listed("param_statuses", "started", "waiting"),
        listed("param_exclusions", "exclude_resolutions", "exclude_issue_types"),
    ]


def _rows(name: str, columns: Sequence[str], rows: Sequence[tuple[object, ...]]) -> Model:
    typed = [column.split() for column in columns]
    casts = ", ".join(f"cast({column} as {kind}) as {column}" for column, kind in typed)
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows or [(None,) * len(columns)])
    source = f"(values {values}) as given ({', '.join(column for column, _ in typed)})"
    return Model(name, True, f"select {casts} from {source}" + ("" if rows else " where false"))
