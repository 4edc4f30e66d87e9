"""Jira's several spellings of an instant."""

from __future__ import annotations

import sys
from datetime import datetime, timedelta, timezone

if sys.version_info >= (3, 11):
    _from_iso = datetime.fromisoformat
else:
    from backports.datetime_fromisoformat import datetime_fromisoformat as _from_iso

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)
_SMALLEST_EPOCH_MS = 10**11  # As seconds it would be the year 5138; as milliseconds it is 1973.


def parse(value: object) -> datetime:
    """ISO text with an offset, or epoch seconds or milliseconds. Anything else is a ValueError, never a skip."""
    try:
        if isinstance(value, int) and value >= _SMALLEST_EPOCH_MS:
            return EPOCH + MILLISECOND * value
        if isinstance(value, str) and not value.isdigit():
            return _from_text(value)
        if isinstance(value, (str, int, float)):
            return _from_number(float(value))
    except OverflowError:
        raise ValueError("it is out of range") from None
    raise ValueError(f"{value!r} is not an instant")


def _from_text(text: str) -> datetime:
    moment: datetime = _from_iso(text)
    if not moment.tzinfo:
        raise ValueError(f"{text!r} is not an instant")
    return moment.astimezone(timezone.utc)


def _from_number(number: float) -> datetime:
    milliseconds = number if abs(number) >= _SMALLEST_EPOCH_MS else number * 1000
    return EPOCH + MILLISECOND * round(milliseconds)


def epoch_ms(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds").replace("+00:00", "Z")
