"""Reads values as people type them. A parser raises `ValueError` with the reason; its caller names the setting."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import Any

_AGO = re.compile(r"(\d{1,6})\s*(second|minute|hour|day|week)s?\s+ago")
_WORD = re.compile(r"""[^\s,;'"\[\]]+""")
_TIME_OF_DAY = re.compile(r"(?<=\d)t\d.*|\d\d?:\d\d.*|\d\d?\s*[ap]m\b.*", re.IGNORECASE)
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
YEARS = range(1970, 2200)


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError("expected one value, not a list or a mapping")
    return str(value).strip()


def local_file(value: Any) -> str:
    path = text(value)
    if "://" in path:
        raise ValueError("expected a file on this machine, not a URL")
    return path


def boolean(value: Any) -> bool:
    word = text(value).lower()
    if word not in _BOOLEANS:
        raise ValueError(f"{value!r} is neither true nor false")
    return _BOOLEANS[word]


def number(lowest: float, highest: float) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        try:
            result = float(text(value))
        except ValueError:
            result = math.nan
        if not lowest <= result <= highest:
            raise ValueError(f"{value!r} is not a number from {lowest:g} to {highest:g}")
        return result

    return parse


def integer(lowest: int, highest: int) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        result = number(lowest, highest)(value)
        if not result.is_integer():
            raise ValueError(f"{value!r} is not a whole number")
        return int(result)

    return parse


def names(value: Any) -> tuple[str, ...]:
    """A list, a JSON list or one name. Nothing is split, since a name may hold a comma."""
    if isinstance(value, str) and re.match(r'\s*\[\s*["\d\]]', value):
        value = json.loads(value)
    items = value if isinstance(value, list | tuple) else [value]
    typed = [text(item) for item in items if item is not None]
    return tuple(dict.fromkeys(name for name in typed if name))


def words(value: Any) -> tuple[str, ...]:
    """Like `names`, for values that hold no separator themselves."""
    found = [word for name in names(value) for word in _WORD.findall(name)]
    return tuple(dict.fromkeys(found))


def mapping(value: Any) -> dict[str, Any]:
    result = json.loads(value) if isinstance(value, str) and value.lstrip().startswith("{") else value
    if not isinstance(result, dict):
        raise ValueError("expected a mapping of names to values")
    return {str(name): item for name, item in result.items()}


def instant(value: Any, zone: tzinfo = timezone.utc) -> datetime:
    """A date, with or without a time and an offset. Without an offset it is in `zone`."""
    typed = _datetime(value)
    return (typed if typed.tzinfo else typed.replace(tzinfo=zone)).astimezone(timezone.utc)


def day(value: Any) -> date:
    return _datetime(value).date()


def _datetime(value: Any) -> datetime:
    typed = text(value)
    readings = _readings(typed)
    if len(readings) > 1:
        raise ValueError(f"{typed!r} is ambiguous; write it as YYYY-MM-DD")
    result = next(iter(readings), None)
    if result is None or result.year not in YEARS:
        raise ValueError(f"{typed!r} is not a date from 1970 to 2199; write it as 2026-06-01 or 2026-06-01T09:30+02:00")
    if _has_more_than_a_date(typed):
        raise ValueError(f"{typed!r} is not one date; write it as YYYY-MM-DD")
    return result


def _readings(typed: str) -> set[datetime]:
    """There are two if day, month and year can be swapped, or if a part is missing and so left to a default."""
    from dateutil import parser  # Slow to import, and most runs read no date.

    starts_with_year = bool(re.match(r"\d{4}", typed))
    is_all_digits = not re.search(r"[a-z]{3}", typed, re.IGNORECASE)
    may_start_with_short_year = is_all_digits and not re.search(r"\d{4}", typed)
    read = partial(parser.parse, typed, tzinfos=_offset)
    try:
        return {
            read(default=datetime(2000, 1, 1), yearfirst=may_start_with_short_year),  # noqa: DTZ001
            read(default=datetime(2004, 3, 3), dayfirst=not starts_with_year),  # noqa: DTZ001
        }
    except (ValueError, ArithmeticError):
        return set()


def _has_more_than_a_date(typed: str) -> bool:
    """The parser would take `24-28 August 2026` for one day, and `2026-08-03 -` too, and so lose the range."""
    date_part = _TIME_OF_DAY.sub("", typed)
    has_month_name = bool(re.search(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", date_part, re.IGNORECASE))
    most_numbers = 2 if has_month_name else 3
    return len(re.findall(r"\d+", date_part)) > most_numbers or typed.endswith(("-", "/"))


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    """Accepts offsets alone: what `IST` or `GMT+2` means depends on who reads it."""
    if name not in {None, "UTC", "GMT", "Z"} or (name and seconds):
        raise ValueError(name)
    return None if seconds is None else timezone(timedelta(seconds=seconds))


@dataclass(frozen=True)
class Moment:
    """An instant, or a distance back from a present that only Jira may tell."""

    value: datetime | timedelta

    @classmethod
    def parse(cls, value: Any) -> Moment:
        typed = text(value).lower()
        if typed == "now":
            return cls(timedelta())
        ago = _AGO.fullmatch(typed)
        if ago:
            count, unit = ago.groups()
            return cls(timedelta(**{f"{unit}s": int(count)}))
        if typed.endswith("ago") or typed.startswith("-"):
            raise ValueError(f"write {typed!r} in days or weeks, such as 90 days ago")
        return cls(instant(value))

    def at(self, now: datetime) -> datetime:
        if isinstance(self.value, datetime):
            return self.value
        return now - min(self.value, timedelta(seconds=now.timestamp()))

    def __str__(self) -> str:
        return self.value.isoformat() if isinstance(self.value, datetime) else f"{self.value} ago"
