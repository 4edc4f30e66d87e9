"""Reads values as people type them. A parser raises `ValueError` with the reason; its caller names the setting."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone, tzinfo
from typing import Any

_AGO = re.compile(r"(\d{1,6})\s*(second|minute|hour|day|week)s?\s+ago")
_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
YEARS = range(1970, 2200)


def text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise ValueError("expected one value, not a list or a mapping")
    return str(value).strip()


def boolean(value: Any) -> bool:
    if (word := text(value).lower()) not in _BOOLEANS:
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
        if not (result := number(lowest, highest)(value)).is_integer():
            raise ValueError(f"{value!r} is not a whole number")
        return int(result)

    return parse


def names(value: Any) -> tuple[str, ...]:
    """A list, a JSON list or one name. Nothing is split, since a name may hold a comma."""
    if isinstance(value, str) and re.match(r'\s*\[\s*["\d\]]', value):
        value = json.loads(value)
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(name for item in items if item is not None and (name := text(item))))


def words(value: Any) -> tuple[str, ...]:
    """Like `names`, for values that hold no separator themselves."""
    return tuple(dict.fromkeys(word for name in names(value) for word in re.findall(r"""[^\s,;'"\[\]]+""", name)))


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
    from dateutil import parser  # Slow to import, and most runs read no date.

    typed = text(value)
    year_first = re.match(r"\d{4}", typed)
    try:
        # Two readings differ when day and month can be swapped, or when a part is left to the default.
        readings = {
            parser.parse(typed, default=default, dayfirst=day_first and not year_first, tzinfos=_offset)
            for default, day_first in ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), True))  # noqa: DTZ001
        }
    except (ValueError, ArithmeticError):
        readings = set()
    if len(readings) > 1:
        raise ValueError(f"{typed!r} is ambiguous; write it as YYYY-MM-DD")
    if not readings or (result := readings.pop()).year not in YEARS:
        raise ValueError(f"{typed!r} is not a date from 1970 to 2199; write it as 2026-06-01 or 2026-06-01T09:30+02:00")
    return result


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
        if match := _AGO.fullmatch(typed):
            return cls(timedelta(**{f"{match[2]}s": int(match[1])}))
        return cls(instant(value))

    def at(self, now: datetime) -> datetime:
        if isinstance(self.value, datetime):
            return self.value
        return now - min(self.value, timedelta(seconds=now.timestamp()))

    def __str__(self) -> str:
        return self.value.isoformat() if isinstance(self.value, datetime) else f"{self.value} ago"
