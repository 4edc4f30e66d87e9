"""Zones, working weeks and holidays, as people type them."""

from __future__ import annotations

import re
import warnings
import zoneinfo
from datetime import date, timedelta
from functools import cache
from importlib import resources
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
HOLIDAY_YEARS = range(2000, 2061)
_MOST_DAYS_IN_A_RANGE = 366
_BETWEEN_DATES = re.compile(r"[,;\s]+(?=\d{4}[-/.]\d)")
_BETWEEN_ENDS = re.compile(r"\s+(?:to|-)\s+|\s*(?:\.\.|\u2013)\s*", re.IGNORECASE)


def zone(value: Any) -> zoneinfo.ZoneInfo:
    typed = inputs.text(value).replace(" ", "_").casefold()
    known = _zone_names()
    # Engines disagree on abbreviations such as EST and CET.
    if typed not in known or not ("/" in typed or typed in {"utc", "gmt"}):
        raise ValueError(f"{value!r} is not a zone name such as UTC or Europe/Berlin")
    return zoneinfo.ZoneInfo(known[typed])


@cache
def _zone_names() -> dict[str, str]:
    """By their lower case. `zoneinfo.available_timezones` would also open every zone's file."""
    listed = resources.files("tzdata").joinpath("zones").read_text("utf-8")
    return {name.casefold(): name for name in listed.split()}


def days(value: Any) -> tuple[date, ...]:
    """From dates, and ranges that include both ends."""
    found = set[date]()
    for name in inputs.names(value):
        for typed in _BETWEEN_DATES.split(_BETWEEN_ENDS.sub("..", name)):
            found.update(_days_in(typed))
    return tuple(sorted(found))


def _days_in(typed: str) -> list[date]:
    start, is_range, end = typed.partition("..")
    first = inputs.day(start)
    last = inputs.day(end) if is_range else first
    count = (last - first).days + 1
    if not 1 <= count <= _MOST_DAYS_IN_A_RANGE:
        raise ValueError(f"a range has 1 to {_MOST_DAYS_IN_A_RANGE} days, unlike {first} to {last}")
    return [first + timedelta(days=step) for step in range(count)]


def weekdays(value: Any) -> tuple[int, ...]:
    """ISO day numbers, from names or ranges of names."""
    hyphenated = [re.sub(r"\s*[-\u2013]\s*|\s+to\s+", "-", name) for name in inputs.names(value)]
    numbers = set[int]()
    for word in inputs.words(hyphenated):
        first = _weekday_index(word.partition("-")[0])
        last = _weekday_index(word.rpartition("-")[2])
        count = (last - first) % 7 + 1  # A range may run over the week's end, as Sun-Thu does.
        numbers |= {(first + step) % 7 + 1 for step in range(count)}
    if not numbers:
        raise ValueError("name at least one day")
    return tuple(sorted(numbers))


def _weekday_index(name: str) -> int:
    found = [index for index, day in enumerate(WEEKDAYS) if day.startswith(name.lower())]
    if len(found) != 1:
        raise ValueError(f"{name!r} is not a day of the week; write Mon-Fri or [Sun, Mon, Tue]")
    return found[0]


def country(value: Any) -> str | None:
    """`none` lets an override go without the top level's."""
    code = re.sub(r"[\s_/]+", "-", inputs.text(value).upper())
    return None if code == "NONE" else code


def public_holidays(code: str) -> list[date]:
    import holidays  # Slow to import.

    nation, _, region = code.partition("-")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # Some lunar calendars, such as India's, end before 2060.
            return list(holidays.country_holidays(nation, subdiv=region or None, years=HOLIDAY_YEARS))
    except (NotImplementedError, TypeError):
        advice = 'Write an ISO code such as US or DE-BY, and put "NO" in quotes.'
        raise SettingError(f"holiday_country: no calendar for {code!r}. {advice}") from None
