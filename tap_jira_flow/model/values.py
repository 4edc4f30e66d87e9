"""Plain values from Jira's loosely typed fields. An odd value becomes None or text, never an error."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from tap_jira_flow.model.text import adf_to_text

_LABELS = ("displayName", "name", "title", "value", "key", "id")
_EPIC_ICON = re.compile(r"/(?:ico_)?epic\.(?:svg|png)$")
_SPRINT_KEYS = (
    "id|rapidViewId|state|name|goal|startDate|endDate|completeDate|activatedDate|sequence|synced|autoStartStop"
    "|incompleteIssuesDestinationId"
)
# Data Center sends Java's toString(). Names hold commas and brackets, so only a known key ends a value.
_SPRINT_PART = re.compile(rf"[\[,]({_SPRINT_KEYS})=(.*?)(?=,(?:{_SPRINT_KEYS})=|\]$)", re.DOTALL)


def label(value: Any) -> str | None:
    """What Jira would show for the value. A list becomes a JSON list of labels."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list):
        return json.dumps([label(item) for item in value], ensure_ascii=False) if value else None
    if isinstance(value, dict):
        if value.get("type") == "doc":
            return adf_to_text(value)
        for name in _LABELS:
            if (found := value.get(name)) is not None:
                return f"{label(found)} - {label(value['child'])}" if value.get("child") else label(found)
    return json.dumps(value, ensure_ascii=False) if value != {} else None


def part(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def team(value: Any) -> str | None:
    return ", ".join(filter(None, map(label, value))) or None if isinstance(value, list) else label(value)


def issue_level(issue_type: Any, *, has_epic_name: bool) -> str:
    """`subtask`, `standard`, or `epic` for that level and above."""
    level = part(issue_type, "hierarchyLevel")
    is_subtask = part(issue_type, "subtask")
    if is_subtask is True:
        return "subtask"
    if isinstance(level, int):
        return "subtask" if level < 0 else "epic" if level > 0 else "standard"
    name = (label(issue_type) or "").strip().casefold()
    if is_subtask is None and name in {"sub-task", "subtask"}:
        return "subtask"
    # Data Center has no flag for epics. The Epic Name field and the built-in icon outlast a renaming or translation.
    has_epic_icon = _EPIC_ICON.search(str(part(issue_type, "iconUrl")))
    return "epic" if has_epic_name or has_epic_icon or name == "epic" else "standard"


def story_points(value: Any) -> float | None:
    try:
        points = float(value if isinstance(value, float) else label(value) or "")
    except ValueError:
        return None
    return points if math.isfinite(points) else None


def latest_sprint(value: Any) -> str | None:
    """Jira lists sprints in no promised order. Later means future after active after closed, then start, then id."""
    sprints = [_sprint(item) for item in (value if isinstance(value, list) else [value])]
    return label(max(sprints, key=_sprint_order).get("name")) if sprints else None


def _sprint(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return dict(reversed(_SPRINT_PART.findall(value))) or {"name": value}
    return value if isinstance(value, dict) else {}


def _sprint_order(sprint: dict[str, Any]) -> tuple[bool, int, str, int]:
    state = {"active": 1, "future": 2}.get(str(sprint.get("state")).lower(), 0)
    start, number = str(sprint.get("startDate")), str(sprint.get("id"))
    # The day alone, because the offsets differ between the dates of one site.
    return "name" in sprint, state, start[:10] if start[:1].isdigit() else "", int(number) if number.isdecimal() else 0
