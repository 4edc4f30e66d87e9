"""Zones, working weeks and holidays, as people type them."""

from __future__ import annotations

import re
import zoneinfo
from datetime import date
from functools import cache
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
HOLIDAY_YEARS = range(2000, 2061)


def zone(value: Any) -> zoneinfo.ZoneInfo:
    typed = inputs.text(value).replace(" ", "_").casefold()
    known = {"utc": "UTC"} if typed == "utc" else _zone_names()
    # Engines disagree on abbreviations such as EST and CET.
    if typed not in known or not ("/" in typed or typed in {"utc", "gmt"}):
        raise ValueError(f"{value!r} is not a zone name such as UTC or Europe/Berlin")
    return zoneinfo.ZoneInfo(known[typed])


@cache
def _zone_names() -> dict[str, str]:
    """By their lower case. Listing them opens every zone's file."""
    return {name.casefold(): name for name in zoneinfo.available_timezones()}


def days(value: Any) -> tuple[date, ...]:
    lists = (re.split(r"[,;\s]+(?=\d{4}[-/.]\d)", name) for name in inputs.names(value))
    return tuple(sorted({inputs.day(typed) for each in lists for typed in each}))


def weekdays(value: Any) -> tuple[int, ...]:
    """ISO day numbers, from names or ranges of names."""

    def index(name: str) -> int:
        if len(found := [i for i, day in enumerate(WEEKDAYS) if day.startswith(name.lower())]) != 1:
            raise ValueError(f"{name!r} is not a day of the week; write Mon-Fri or [Sun, Mon, Tue]")
        return found[0]

    numbers = set[int]()
    for word in inputs.words([re.sub(r"\s*[-\u2013]\s*|\s+to\s+", "-", name) for name in inputs.names(value)]):
        first, last = index(word.partition("-")[0]), index(word.rpartition("-")[2])
        numbers |= {(first + step) % 7 + 1 for step in range((last - first) % 7 + 1)}
    if not numbers:
        raise ValueError("name at least one day")
    return tuple(sorted(numbers))


def country(value: Any) -> str | None:
    """`none` lets an override go without the top level's."""
    code = re.sub(r"[\s_/]+", "-", inputs.text(value).upper())
    return None if code == "NONE" else code


def public_holidays(code: str) -> list[date]:
    import holidays  # Slow to import.

    nation, _, region = code.partition("-")
    try:
        return list(holidays.country_holidays(nation, subdiv=region or None, years=HOLIDAY_YEARS))
    except (NotImplementedError, TypeError):
        advice = 'Write an ISO code such as US or DE-BY, and put "NO" in quotes.'
        raise SettingError(f"holiday_country: no calendar for {code!r}. {advice}") from None
