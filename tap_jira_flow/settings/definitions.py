"""The user's definitions: what counts, the Started set, the calendar and the window."""

from __future__ import annotations

import re
import zoneinfo
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import calendars, inputs
from tap_jira_flow.settings.addresses import NotifySettings
from tap_jira_flow.settings.hours import Hours, read_hours
from tap_jira_flow.settings.options import Options, option
from tap_jira_flow.settings.overrides import Override, read_overrides
from tap_jira_flow.settings.paths import choices_file
from tap_jira_flow.settings.targets import Target, read_targets

DEFAULT_BLOCKING_LINKS = ["is blocked by", "Blocks"]
_LEVELS = ("standard", "subtask", "epic")


def _share(value: Any) -> float:
    typed = inputs.text(value)
    if typed.endswith("%"):
        return inputs.number(0, 100)(typed.removesuffix("%")) / 100
    return inputs.number(0, 1)(typed)


def _names(value: Any) -> tuple[str, ...]:
    """Each once, whatever its letter case."""
    by_lower_case = {name.lower(): name for name in inputs.names(value)}
    return tuple(by_lower_case.values())


def _listed(description: str) -> Any:
    return option(description, _names, kind="array", default=[])


def _finished_by(value: Any) -> str:
    word = inputs.text(value).lower()
    if word not in {"resolution", "status"}:
        raise ValueError(f"{value!r} is neither resolution nor status")
    return word


def _levels(value: Any) -> tuple[str, ...]:
    """Standard issues always count."""
    levels = {"standard"}
    unhyphenated = [re.sub(r"(?i)sub[\s_-]", "sub", name) for name in inputs.names(value)]
    for word in inputs.words(unhyphenated):
        level = word.lower().removesuffix("s")
        if level not in _LEVELS:
            raise ValueError(f"{word!r} is not one of {', '.join(_LEVELS)}")
        levels.add(level)
    return tuple(sorted(levels))


@dataclass(frozen=True)
class Definitions(Options):
    handled_elsewhere = NotifySettings.options()

    data: str = option("Folder or object-store URL of the Parquet files.", default="output/data")
    database: str = option("The DuckDB file.", inputs.local_file, default="output/flow.duckdb")
    output: str = option("The report's HTML file, as a path or an object-store URL.", default="output/report.html")
    started: tuple[str, ...] = _listed("Statuses, by name or id, that start the cycle.")
    upstream: tuple[str, ...] = _listed("In Progress statuses that come before the work, such as In Refinement.")
    waiting: tuple[str, ...] = _listed("Statuses in which work waits, for flow efficiency.")
    blocked: tuple[str, ...] = _listed("Statuses in which work is blocked. A flag always blocks.")
    blocking_links: tuple[str, ...] = option(
        "Links to an issue's blockers: the wording that the blocked issue shows, or a link type.",
        _names,
        kind="array",
        default=DEFAULT_BLOCKING_LINKS,
    )
    finished_by: str | None = option(
        "What ends the clocks: resolution or status. Unset means the resolution date, with safeguards.", _finished_by
    )
    issue_levels: tuple[str, ...] = option(
        "Levels to count beside standard issues: subtask, epic.", _levels, kind="array", default=[]
    )
    min_started_coverage: float = option(
        "Fail if Started catches less than this share of the work.", _share, kind="number", default=0.8
    )
    window_start: str | None = option("First day of the window. Unset means what the extracts cover.")
    window_end: str | None = option("First day after the window. Unset means up to the last sync.")
    timezone: zoneinfo.ZoneInfo = option("The zone of days, weeks and window dates.", calendars.zone, default="UTC")
    working_days: tuple[int, ...] = option("The working week.", calendars.weekdays, kind="array", default=["Mon-Fri"])
    working_hours: Hours = option(
        "The hours that count, such as 09:00-17:00. They make one business day.", read_hours, default="00:00-24:00"
    )
    holidays: tuple[date, ...] = option(
        "Days that do not count, or ranges such as 2026-12-24 to 2026-12-31.", calendars.days, kind="array", default=[]
    )
    holiday_country: str | None = option(
        "Adds a country's or region's public holidays, such as US or DE-BY.", calendars.country
    )
    exclude_resolutions: tuple[str, ...] = _listed("Resolutions to leave out of the cohort.")
    exclude_statuses: tuple[str, ...] = _listed(
        "Statuses of dropped work, such as Cancelled, to leave out of the cohort."
    )
    exclude_issue_types: tuple[str, ...] = _listed("Issue types to leave out of every measure.")
    stalled_after_days: float = option(
        "Business days without a change of status after which an issue in progress is listed as stalled.",
        inputs.number(0.01, 1000),
        kind="number",
        default=5,
    )
    targets: tuple[Target, ...] = option(
        "Service levels: how long some issues may take.", read_targets, kind="array", default=[]
    )
    overrides: tuple[Override, ...] = option(
        "Definitions of their own for some projects or teams.", read_overrides, kind="array", default=[]
    )

    def in_force(self) -> list[Definitions]:
        """The top level's, then each override's, with the top level's for what it leaves out."""
        if not self.started:
            raise SettingError(f"Say which statuses start the cycle: --started, or started in {choices_file()}.")
        return [self, *(self._overridden(number) for number in range(1, len(self.overrides) + 1))]

    def window(self) -> tuple[datetime | None, datetime | None]:
        start = self._instant("window_start")
        end = self._instant("window_end")
        if start and end and end <= start:
            raise SettingError("window_end is not after window_start.")
        return start, end

    def _overridden(self, number: int) -> Definitions:
        typed = self.overrides[number - 1].typed
        try:
            own = replace(self, **{name: self.load_one(name, typed) for name in typed})
        except SettingError as error:
            raise SettingError(f"overrides: entry {number}: {error}") from None
        if not own.started:
            raise SettingError(f"overrides: entry {number}: started is empty. Leave it out to take the top level's.")
        return own

    def _instant(self, name: str) -> datetime | None:
        typed = getattr(self, name)
        try:
            return inputs.instant(typed, self.timezone) if typed else None
        except ValueError as error:
            raise SettingError(f"{name}: {error}.") from None
