"""The user's definitions: the Started set, the calendar and the window."""

from __future__ import annotations

import re
import zoneinfo
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, option

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
HOLIDAY_YEARS = range(2000, 2061)


def _zone(value: Any) -> zoneinfo.ZoneInfo:
    typed = inputs.text(value).replace(" ", "_").casefold()
    known = {"utc": "UTC"} if typed == "utc" else {name.casefold(): name for name in zoneinfo.available_timezones()}
    # Engines disagree on abbreviations such as EST and CET.
    if typed not in known or not ("/" in typed or typed in {"utc", "gmt"}):
        raise ValueError(f"{value!r} is not a zone name such as UTC or Europe/Berlin")
    return zoneinfo.ZoneInfo(known[typed])


def _share(value: Any) -> float:
    typed = inputs.text(value)
    return inputs.number(0, 100)(typed[:-1]) / 100 if typed.endswith("%") else inputs.number(0, 1)(typed)


def _days(value: Any) -> tuple[date, ...]:
    lists = (re.split(r"[,;\s]+(?=\d{4}[-/.]\d)", name) for name in inputs.names(value))
    return tuple(sorted({inputs.day(typed) for each in lists for typed in each}))


def _weekdays(value: Any) -> tuple[int, ...]:
    """ISO day numbers, from names or ranges of names."""

    def index(name: str) -> int:
        if len(found := [i for i, day in enumerate(WEEKDAYS) if day.startswith(name.lower())]) != 1:
            raise ValueError(f"{name!r} is not a day of the week; write Mon-Fri or [Sun, Mon, Tue]")
        return found[0]

    days = set[int]()
    for word in inputs.words([re.sub(r"\s*[-\u2013]\s*|\s+to\s+", "-", name) for name in inputs.names(value)]):
        first, last = index(word.partition("-")[0]), index(word.rpartition("-")[2])
        days |= {(first + step) % 7 + 1 for step in range((last - first) % 7 + 1)}
    if not days:
        raise ValueError("name at least one day")
    return tuple(sorted(days))


def _names(value: Any) -> tuple[str, ...]:
    return tuple({name.lower(): name for name in inputs.names(value)}.values())


@dataclass(frozen=True)
class Definitions(Options):
    data: str = option("Folder or object-store URL of the Parquet files.", default="output/data")
    database: str = option("The DuckDB file.", default="output/flow.duckdb")
    output: str = option("The report's HTML file.", default="output/report.html")
    started: tuple[str, ...] = option(
        "Statuses, by name or id, that start the cycle.", _names, kind="array", default=[]
    )
    waiting: tuple[str, ...] = option(
        "Statuses in which work waits, for flow efficiency.", _names, kind="array", default=[]
    )
    min_started_coverage: float = option(
        "Fail if Started catches less than this share of the work.", _share, kind="number", default=0.8
    )
    window_start: str | None = option("First day of the window. Unset means what the extracts cover.")
    window_end: str | None = option("First day after the window. Unset means up to the last sync.")
    timezone: zoneinfo.ZoneInfo = option("The zone of days, weeks and window dates.", _zone, default="UTC")
    working_days: tuple[int, ...] = option("The working week.", _weekdays, kind="array", default=["Mon-Fri"])
    holidays: tuple[date, ...] = option("Days that do not count.", _days, kind="array", default=[])
    holiday_country: str | None = option("Adds a country's or region's public holidays, such as US or DE-BY.")
    exclude_resolutions: tuple[str, ...] = option(
        "Resolutions to leave out of the cohort.", _names, kind="array", default=[]
    )
    exclude_issue_types: tuple[str, ...] = option(
        "Issue types to leave out of every measure.", _names, kind="array", default=[]
    )

    def window(self) -> tuple[datetime | None, datetime | None]:
        start, end = self._instant("window_start"), self._instant("window_end")
        if start and end and end <= start:
            raise SettingError("window_end is not after window_start.")
        return start, end

    def all_holidays(self) -> list[date]:
        if not self.holiday_country:
            return list(self.holidays)
        import holidays  # Slow to import.

        country, _, region = re.sub(r"[\s_/]+", "-", self.holiday_country.upper()).partition("-")
        try:
            public = holidays.country_holidays(country, subdiv=region or None, years=HOLIDAY_YEARS)
        except (NotImplementedError, TypeError):
            advice = 'Write an ISO code such as US or DE-BY, and put "NO" in quotes.'
            raise SettingError(f"holiday_country: no calendar for {self.holiday_country!r}. {advice}") from None
        return sorted({*self.holidays, *public})

    def _instant(self, name: str) -> datetime | None:
        try:
            return inputs.instant(typed, self.timezone) if (typed := getattr(self, name)) else None
        except ValueError as error:
            raise SettingError(f"{name}: {error}.") from None
