"""Counts, chances and days, as people say them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

_LEAST_SAID = 0.05


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def figure(value: float) -> str:
    """A half is rounded up, as on the report's page. Under 1 it needs a second digit, and from 100 none."""
    step = Decimal("0.01" if 0 < value < 1 else "0.1" if value < 100 else "1")
    return f"{Decimal(str(value)).quantize(step, ROUND_HALF_UP):,}"


def percent(chance: float) -> str:
    """No history is long enough to make a forecast certain, or to tell 1% from 4%."""
    if chance < _LEAST_SAID:
        return f"under {_LEAST_SAID:.0%}"
    if chance > 1 - _LEAST_SAID:
        return f"over {1 - _LEAST_SAID:.0%}"
    return f"{chance:.0%}"


def spoken_day(day: date, today: date) -> str:
    in_its_year = f"{day.day} {day:%B}"
    return in_its_year if day.year == today.year else f"{in_its_year} {day.year}"


def listed(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def shortened(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 1].rstrip()}…"
