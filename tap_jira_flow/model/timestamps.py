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
_SMALLEST_EPOCH_MS = 1e11  # As seconds it would be the year 5138; as milliseconds it is 1973.


def parse(value: object) -> datetime:
    """ISO text with an offset, or epoch seconds or milliseconds. Anything else is a ValueError, never a skip."""
    try:
        return _parse(value)
    except OverflowError:
        raise ValueError("it is out of range") from None


def _parse(value: object) -> datetime:
    if isinstance(value, str):
        if value.isdigit():
            return _parse(int(value))
        moment: datetime = _from_iso(value)
        if moment.tzinfo:
            return moment.astimezone(timezone.utc)
    elif isinstance(value, int | float):
        return EPOCH + MILLISECOND * round(value if abs(value) >= _SMALLEST_EPOCH_MS else value * 1000)
    raise ValueError(f"{value!r} is not an instant")


def epoch_ms(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds").replace("+00:00", "Z")
