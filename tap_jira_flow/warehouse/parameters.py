"""The user's definitions, as the `param_` tables that the SQL reads."""

from __future__ import annotations

from collections.abc import Sequence

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse.text import literal


def parameters(d: Definitions) -> dict[str, str]:
    if not d.started:
        raise SettingError("Say which statuses start the cycle: --started, or started in meltano.yml.")
    settings = {
        "timezone text": d.timezone.key,
        **dict(zip(("window_start timestamptz", "window_end timestamptz"), d.window(), strict=True)),
        "min_started_coverage double": d.min_started_coverage,
        "holiday_country text": d.holiday_country and d.holiday_country.upper(),
    }

    def listed(name: str, *settings: str) -> tuple[str, str]:
        return _rows(name, ["setting text", "value text"], [(s, value) for s in settings for value in getattr(d, s)])

    return dict(
        [
            _rows("param_settings", list(settings), [tuple(settings.values())]),
            _rows("param_working_days", ["iso_day int"], [(day,) for day in d.working_days]),
            _rows("param_holidays", ["day date"], [(day,) for day in d.all_holidays()]),
            listed("param_statuses", "started", "waiting"),
            listed("param_exclusions", "exclude_resolutions", "exclude_issue_types"),
        ]
    )


def _rows(name: str, columns: Sequence[str], rows: Sequence[tuple[object, ...]]) -> tuple[str, str]:
    typed = [column.split() for column in columns]
    casts = ", ".join(f"cast({column} as {kind}) as {column}" for column, kind in typed)
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows or [(None,) * len(columns)])
    source = f"(values {values}) as given ({', '.join(column for column, _ in typed)})"
    return (name, f"select {casts} from {source}" + ("" if rows else " where false"))
