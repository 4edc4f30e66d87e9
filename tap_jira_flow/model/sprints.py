"""Sprints, as the Agile routes and the Sprint field of Cloud and of Data Center describe them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from tap_jira_flow.model.values import as_list, instant, label, numeric_id

_KEYS = (
    "id|rapidViewId|state|name|goal|startDate|endDate|completeDate|activatedDate|sequence|synced|autoStartStop"
    "|incompleteIssuesDestinationId"
)
# Data Center sends Java's toString(). Names hold commas and brackets, so only a known key ends a value.
_JAVA_PART = re.compile(rf"[\[,]({_KEYS})=(.*?)(?=,(?:{_KEYS})=|\]$)", re.DOTALL)

Sprint = dict[str, Any]


def sprints_in(field_value: Any) -> list[Sprint]:
    return [_read(item) for item in as_list(field_value)]


def sprint_id(sprint: Sprint) -> str | None:
    return numeric_id(sprint.get("id"))


def sprint_ids(field_value: Any) -> list[str]:
    return [id_ for id_ in map(sprint_id, sprints_in(field_value)) if id_]


def latest_sprint(field_value: Any) -> str | None:
    """Jira lists sprints in no promised order. Later means future after active after closed, then start, then id."""
    sprints = sprints_in(field_value)
    return label(max(sprints, key=_order).get("name")) if sprints else None


def sprint_row(sprint: Sprint) -> dict[str, Any]:
    get = sprint.get
    return {
        "id": sprint_id(sprint),
        "name": label(get("name")),
        "state": (label(get("state")) or "").lower() or None,
        "board_id": numeric_id(get("originBoardId") or get("boardId") or get("rapidViewId")),
        "goal": label(get("goal")) or None,
        # On Data Center `startDate` is only what someone typed.
        "started_at": instant(get("activatedDate")) or instant(get("startDate")),
        "planned_end_at": instant(get("endDate")),
        "completed_at": instant(get("completeDate")),
    }


def _read(value: Any) -> Sprint:
    if isinstance(value, str):
        return _from_java(value)
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=4096)
def _from_java(text: str) -> Sprint:
    parts = dict(reversed(_JAVA_PART.findall(text)))  # The first of a key counts, since a goal can quote another.
    return {key: value for key, value in parts.items() if value != "<null>"} or {"name": text}


def _order(sprint: Sprint) -> tuple[bool, int, str, int]:
    state = {"active": 1, "future": 2}.get((label(sprint.get("state")) or "").lower(), 0)
    start = label(sprint.get("startDate")) or ""
    # The day alone, because the offsets differ between the dates of one site.
    return "name" in sprint, state, start[:10], int(sprint_id(sprint) or 0)
