"""The `working_hours` setting, as people type it."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from tap_jira_flow.settings import inputs

_DAY = 24 * 60
_NOON = 12 * 60
_ALL_DAY = {"none", "all day", "24h", "24 hours"}
_BETWEEN_ENDS = re.compile(r"\s*(?:[-\u2010-\u2015\u2212~]+|\.\.|to|until|till)\s*")
_TIME = re.compile(r"(?P<hour>\d\d?)(?:[:.h]?(?P<minute>[0-5]\d)(?::00)?)?\s*(?:h|(?P<half>[ap])\.?m?\.?)?")
_ADVICE = "write one range, such as 09:00-17:00"


class Hours(NamedTuple):
    """In minutes after midnight."""

    opens: int
    closes: int

    def __str__(self) -> str:
        return "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in self)


def read_hours(value: Any) -> Hours:
    """`none` lets an override go without the top level's."""
    typed = _as_one_text(value)
    if typed in _ALL_DAY:
        return Hours(0, _DAY)
    spelt_out = typed.removeprefix("from ").replace("noon", "12pm").replace("midnight", "12am")
    times = [_TIME.fullmatch(end) for end in _BETWEEN_ENDS.split(spelt_out)]
    if len(times) != 2 or not times[0] or not times[1]:
        raise ValueError(f"cannot read {typed!r}; {_ADVICE}")
    opens = _minute(times[0])
    closes = _minute(times[1]) or _DAY
    shares_the_pm = times[1]["half"] == "p" and not times[0]["half"] and not times[0]["hour"].startswith("0")
    if shares_the_pm and opens + _NOON < closes:  # As in "1-5pm".
        opens += _NOON
    if closes <= opens:
        raise ValueError(f"{typed!r} does not end after it starts; write hours of one day, such as 09:00-17:00")
    return Hours(opens, closes)


def _as_one_text(value: Any) -> str:
    """The two ends may also come as a list, or as a mapping."""
    if isinstance(value, str) and re.match(r'\s*(\[\s*"|\[[\d\s,]+\]|\{\s*")', value):
        value = json.loads(value)
    if isinstance(value, dict):
        ends = {str(name).lower(): end for name, end in value.items()}
        if ends.keys() not in ({"start", "end"}, {"from", "to"}):
            raise ValueError(f"every working day has the same hours; {_ADVICE}")
        value = [ends.get("start", ends.get("from")), ends.get("end", ends.get("to"))]
    if isinstance(value, list):
        return "-".join(map(_end_as_text, value)).lower()
    return inputs.text(value).lower()


def _end_as_text(end: Any) -> str:
    """YAML 1.1 reads an unquoted 17:00 as the number 1020. Other large numbers are more likely 800 for 08:00."""
    if isinstance(end, int) and end > 24:
        if end % 15 or end > _DAY:
            raise ValueError(f"cannot tell which time {end} is; {_ADVICE}")
        return f"{end // 60}:{end % 60:02}"
    return inputs.text(end).removesuffix(".0")


def _minute(time: re.Match[str]) -> int:
    hour = int(time["hour"])
    if time["half"] and 1 <= hour <= 12:
        hour = hour % 12 + (12 if time["half"] == "p" else 0)
    minute = hour * 60 + int(time["minute"] or 0)
    if minute > _DAY or (time["half"] and (minute >= _NOON) != (time["half"] == "p")):
        raise ValueError(f"{time[0]!r} is not a time of day; {_ADVICE}")
    return minute
