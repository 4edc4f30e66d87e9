"""The `targets` setting: how long some issues may take."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.settings import entries, inputs

MAX_TARGETS = 100
CHOICES = ("projects", "teams", "priorities", "issue_types")
_KEYS = ("name", *CHOICES, "clock", "within", "paused_in")
_SYNONYMS = {"priority": "priorities", "issue_type": "issue_types", "type": "issue_types", "types": "issue_types"}
_EXAMPLE = '[{"name": "Urgent", "priorities": ["Highest"], "clock": "lead", "within": "4h"}]'
_CLOCKS = ("lead", "cycle", "start")
_AMOUNT = re.compile(
    r"(\d{1,5}(?:\.\d+|,\d\d?)?|\.\d+)\s*(?:(?:business|working|work)\s*)?(days?|d|hours?|hrs?|h|minutes?|mins?|m)[\s,]*"
)


@dataclass(frozen=True)
class Target:
    name: str
    clock: str
    within_days: float  # How long a day is depends on the issue's calendar, so days and minutes are kept apart.
    within_minutes: float
    projects: tuple[str, ...]
    teams: tuple[str, ...]
    priorities: tuple[str, ...]
    issue_types: tuple[str, ...]
    paused_in: tuple[str, ...]
    in_project_keys: tuple[str, ...] = ()  # Those of its projects that are no typing mistake, even if never read.


def read_targets(value: Any) -> tuple[Target, ...]:
    targets = entries.read(value, _target, most=MAX_TARGETS, example=_EXAMPLE)
    names = [target.name.casefold() for target in targets]
    for target in targets:
        if names.count(target.name.casefold()) > 1:
            raise ValueError(f"two are called {target.name!r}; give each a name of its own")
    return targets


def _target(entry: Any) -> Target:
    typed = entries.filled(entry, _KEYS, _SYNONYMS)
    for key, example in {"name": "Urgent", "clock": "lead, cycle or start", "within": "4h or 3d"}.items():
        if key not in typed:
            raise ValueError(f"{key} is missing, such as {example}")
    amounts = _amounts(typed["within"])
    return Target(
        name=" ".join(inputs.text(typed["name"]).split()),
        clock=_clock(typed["clock"]),
        within_days=amounts.get("d", 0),
        within_minutes=amounts.get("h", 0) * 60 + amounts.get("m", 0),
        projects=inputs.words(typed.get("projects", [])),
        teams=inputs.names(typed.get("teams", [])),
        priorities=inputs.names(typed.get("priorities", [])),
        issue_types=inputs.names(typed.get("issue_types", [])),
        paused_in=inputs.names(typed.get("paused_in", [])),
    )


def _clock(value: Any) -> str:
    word = re.sub(r"[\s_-]*time$", "", inputs.text(value).lower())
    if word not in _CLOCKS:
        raise ValueError(f"clock is {value!r}, which is not lead, cycle or start")
    return word


def _amounts(value: Any) -> dict[str, float]:
    """By the unit's first letter. As in Jira, there may be several: 1d 4h 30m."""
    typed = str(value).strip().lower()
    found = _AMOUNT.findall(typed)
    amounts = {unit[0]: float(number.replace(",", ".")) for number, unit in found}
    if _AMOUNT.sub("", typed) or len(amounts) < len(found) or sum(amounts.values()) < 0.01:
        raise ValueError(f"within is {value!r}; write a time above zero in business hours or days, such as 4h or 3d")
    return amounts
