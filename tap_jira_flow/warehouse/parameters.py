"""The user's definitions, as the `param_` tables that the SQL reads. Override 0 is the top level."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from tap_jira_flow.settings import calendars
from tap_jira_flow.settings.definitions import DEFAULT_BLOCKING_LINKS, Definitions
from tap_jira_flow.settings.hours import Hours
from tap_jira_flow.settings.overrides import EXCLUSIONS, STATUS_LISTS, Override
from tap_jira_flow.settings.targets import CHOICES, Target
from tap_jira_flow.warehouse.text import table


class _Calendar(NamedTuple):
    timezone: str
    working_days: tuple[int, ...]
    working_hours: Hours
    holidays: tuple[date, ...]
    holiday_country: str | None

    @classmethod
    def of(cls, own: Definitions) -> _Calendar:
        return cls(own.timezone.key, own.working_days, own.working_hours, own.holidays, own.holiday_country)

    def all_holidays(self) -> list[date]:
        public = calendars.public_holidays(self.holiday_country) if self.holiday_country else []
        return sorted({*self.holidays, *public})


def parameters(definitions: Definitions) -> dict[str, str]:
    """Each table's name and query."""
    in_force = definitions.in_force()
    distinct_calendars = list(dict.fromkeys(map(_Calendar.of, in_force)))
    return {
        "param_settings": table(
            "timezone text, window_start timestamptz, window_end timestamptz, min_started_coverage double",
            [(definitions.timezone.key, *definitions.window(), definitions.min_started_coverage)],
        ),
        "param_issue_levels": table("issue_level text", [(level,) for level in definitions.issue_levels]),
        "param_blocking_links": table(
            "value text, is_default boolean",
            [(value, value in DEFAULT_BLOCKING_LINKS) for value in definitions.blocking_links],
        ),
        "param_definitions": _definitions(in_force, distinct_calendars),
        "param_selectors": _selectors(definitions.overrides),
        "param_statuses": _lists(in_force, [*STATUS_LISTS, "exclude_statuses"]),
        "param_exclusions": _lists(in_force, EXCLUSIONS),
        **_calendars(distinct_calendars),
        **_targets(definitions.targets),
    }


def _definitions(in_force: Sequence[Definitions], distinct_calendars: list[_Calendar]) -> str:
    rows = [
        (number, distinct_calendars.index(_Calendar.of(own)), own.finished_by, own.stalled_after_days)
        for number, own in enumerate(in_force)
    ]
    return table("override int, calendar_id int, finished_by text, stalled_after_days double", rows)


def _selectors(overrides: Sequence[Override]) -> str:
    """Null stands for any project or any team."""
    rows = [
        (number, project, team, project in override.in_project_keys)
        for number, override in enumerate(overrides, 1)
        for project, team in itertools.product(override.projects or [None], override.teams or [None])
    ]
    return table("override int, project text, team text, is_in_project_keys boolean", rows)


def _lists(in_force: Sequence[Definitions], settings: Iterable[str]) -> str:
    rows = [
        (number, setting, value)
        for number, own in enumerate(in_force)
        for setting in settings
        for value in getattr(own, setting)
    ]
    return table("override int, setting text, value text", rows)


def _calendars(distinct_calendars: Sequence[_Calendar]) -> dict[str, str]:
    numbered = list(enumerate(distinct_calendars))
    zones = [(id_, each.timezone, each.holiday_country, *each.working_hours) for id_, each in numbered]
    working_days = [(id_, day) for id_, each in numbered for day in each.working_days]
    holidays = [(id_, day) for id_, each in numbered for day in each.all_holidays()]
    return {
        "param_calendars": table(
            "calendar_id int, timezone text, holiday_country text, opens_minute int, closes_minute int", zones
        ),
        "param_working_days": table("calendar_id int, iso_day int", working_days),
        "param_holidays": table("calendar_id int, day date", holidays),
    }


def _targets(targets: Sequence[Target]) -> dict[str, str]:
    numbered = list(enumerate(targets, 1))
    limits = [(id_, each.name, each.clock, each.within_days, each.within_minutes) for id_, each in numbered]
    values = [
        (id_, setting, value, setting == "projects" and value in each.in_project_keys)
        for id_, each in numbered
        for setting in (*CHOICES, "paused_in")
        for value in getattr(each, setting)
    ]
    return {
        "param_targets": table(
            "target_id int, target text, clock text, within_days double, within_minutes double", limits
        ),
        "param_target_values": table("target_id int, setting text, value text, is_in_project_keys boolean", values),
    }
