"""Plain values from Jira's loosely typed fields. An odd value becomes None or text, never an error."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from typing import Any

from tap_jira_flow.model import timestamps
from tap_jira_flow.model.text import adf_to_text

_LABELS = ("displayName", "name", "title", "value", "key", "id")
_EPIC_ICON = re.compile(r"/(?:ico_)?epic\.(?:svg|png)$")
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}|-?0,\d+")  # `1,000` may be one or a thousand.
# Whole answers only: "No access" is a reason for being blocked.
_NOT_A_FLAG = re.compile(
    r"no?|false|off|0(\.0)?|none|n/a|-|nein|non|nee|nej|nei|nie|não|нет|いいえ|否|아니요"
    r"|(no |not |un)(blocked|blockers?|flag|flagged|impeded|impediments?)"
)
_NUMBER = re.compile(r"[0-9]{1,18}")


def label(value: Any) -> str | None:
    """What Jira would show for the value. A list becomes a JSON list of labels."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dict) and "displayName" not in value and "child" not in value:
        name = value.get("name")  # Most values are plainly named.
        if isinstance(name, str):
            return name
    try:
        return _label(value)
    except RecursionError:
        return None


def _label(value: Any, *, is_listed: bool = False) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dict):
        if value.get("type") == "doc":
            return adf_to_text(value)
        for name in _LABELS:
            if value.get(name) is not None:
                own = _label(value[name], is_listed=is_listed)
                return f"{own} - {_label(value['child'], is_listed=is_listed)}" if value.get("child") else own
    # Labelling a list within a list would escape its quotes again at every level.
    if isinstance(value, list) and not is_listed:
        value = [_label(item, is_listed=True) for item in value]
    return None if value in ([], {}) else json.dumps(value, ensure_ascii=False)


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def names(value: Any) -> list[str]:
    return list(filter(None, map(label, as_list(value)))) if value else []


def id_of(value: Any) -> str | None:
    return label(value.get("id")) if isinstance(value, dict) else None


def ids(value: Any) -> list[str]:
    return list(filter(None, map(id_of, as_list(value)))) if value else []


def numeric_id(value: Any) -> str | None:
    text = str(value) if isinstance(value, (int, str)) else ""
    return text if _NUMBER.fullmatch(text) else None


def ids_in(text: str | None) -> list[str]:
    """The ids of a history item that lists several."""
    return _NUMBER.findall(text or "")


def user_id(user: Any) -> str | None:
    """The id by which histories name a person: the account id on Cloud, the user key on Data Center."""
    return label(part(user, "accountId") or part(user, "key") or part(user, "name"))


def instant(value: Any) -> datetime | None:
    try:
        return timestamps.parse(value)
    except ValueError:
        return None


def day(value: Any) -> str | None:
    """The day as Jira wrote it. It belongs to no time zone, so any time after it is dropped, never converted."""
    try:
        return date.fromisoformat(value[:10]).isoformat() if isinstance(value, str) else None
    except ValueError:
        return None


def status_category(status: Any) -> str | None:
    return label(part(part(status, "statusCategory"), "key"))


def part(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, dict) else None


def first_filled(fields: Mapping[str, Any], ids: Iterable[str]) -> str | None:
    """The id of the first of these fields that has a value."""
    for id_ in ids:
        if fields.get(id_) not in (None, "", []):
            return id_
    return None


def team(value: Any) -> str | None:
    return ", ".join(names(value)) or None


def team_id(value: Any) -> str | None:
    """Of a team that is one thing with an id. The lower choice of a cascading list is part of the team."""
    if isinstance(value, list):
        value = value[0] if len(value) == 1 else None
    return id_of(part(value, "child") or value)


def issue_level(issue_type: Any, *, has_epic_name: bool) -> str:
    """`subtask`, `standard`, or `epic` for that level and above."""
    level = part(issue_type, "hierarchyLevel")
    is_subtask = part(issue_type, "subtask")
    if is_subtask is True:
        return "subtask"
    if isinstance(level, int):
        return _level_of_number(level)
    name = (label(issue_type) or "").strip().casefold()
    if is_subtask is None and name in {"sub-task", "subtask"}:
        return "subtask"
    # Data Center has no flag for epics. The Epic Name field and the built-in icon outlast a renaming or translation.
    has_epic_icon = _EPIC_ICON.search(str(part(issue_type, "iconUrl")))
    return "epic" if has_epic_name or has_epic_icon or name == "epic" else "standard"


def _level_of_number(hierarchy_level: int) -> str:
    if hierarchy_level < 0:
        return "subtask"
    return "epic" if hierarchy_level > 0 else "standard"


def is_flag(value: Any) -> bool:
    """Any value is a flag, except the No of a field that asks whether the issue is blocked."""
    answers = (name.strip().casefold() for name in names(value))
    return any(answer and not _NOT_A_FLAG.fullmatch(answer) for answer in answers)


def story_points(value: Any) -> float | None:
    if not isinstance(value, float):
        value = _typed_number(label(value))
    return value if value is not None and math.isfinite(value) else None


def _typed_number(typed: str | None) -> float | None:
    if not typed:
        return None
    text = typed.strip()
    if _DECIMAL_COMMA.fullmatch(text):
        text = text.replace(",", ".")
    try:
        return float(text)
    except ValueError:
        return None
