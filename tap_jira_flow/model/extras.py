"""The columns that `extra_fields` adds to `issues`: their values, which are text, and their types in the tables."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from tap_jira_flow.model.columns import FieldIds, extra_field
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.parts import link_ends
from tap_jira_flow.model.values import as_list, day, label, part

TYPES = ("text", "number", "date", "datetime")  # All but the first are Jira's own words.

_NAMES = frozenset({"name", "title", "value", "key"})
_PERSON = frozenset({"displayName", "accountId", "emailAddress"})
# What options, versions, statuses, organizations, teams and sprints say about themselves beside their names.
_DESCRIPTIVE = _NAMES | {
    *("id", "uuid", "groupId", "self", "_links", "description", "iconUrl", "avatarUrl", "child", "disabled"),
    *("archived", "released", "releaseDate", "statusCategory", "subtask", "hierarchyLevel", "fields"),
    *("created", "scimManaged", "isVisible", "isVerified", "isShared"),
    *("state", "boardId", "originBoardId", "goal", "startDate", "endDate", "completeDate"),
}
_ACCOUNT_DETAIL = re.compile(r"e-?mail|account_?id|avatar", re.IGNORECASE)


def extra_value(issue: Issue, column: str, field_ids: FieldIds) -> str | None:
    """What has only a name gives that name. An object that holds more, such as an SLA, is kept as JSON."""
    value = issue.value(extra_field(column), field_ids)
    if column == "due_date":  # It stands in for the built-in column, which holds a day.
        return day(value)
    if "issuelinks" in field_ids.get(extra_field(column), ()):
        ends = link_ends(value)
        value = [f"{label(part(link.get('type'), side))} {label(part(other, 'key'))}" for link, side, other in ends]
    if not any(map(_is_more_than_a_name, as_list(value))):
        return label(value)
    try:
        return json.dumps(_without_accounts(value), ensure_ascii=False)
    except RecursionError:
        return None


def field_types(field_ids: FieldIds, jira_types: Mapping[str, str | None]) -> str | None:
    """`runs.field_types`. A column is left out while Jira does not say what its field is, so its last type stands."""
    prefix = extra_field("")
    types = {}
    for name, ids in field_ids.items():
        found = {jira_types[id_] for id_ in ids if id_ in jira_types}
        if name.startswith(prefix) and found:
            (kind, *others) = found  # Several fields can bear one name.
            types[name.removeprefix(prefix)] = kind if kind and kind in TYPES and not others else "text"
    return write_types(types)


def write_types(types: Mapping[str, str]) -> str | None:
    return ",".join(f"{column}:{kind}" for column, kind in types.items()) or None


def read_types(text: str | None) -> dict[str, str]:
    entries = (entry.partition(":") for entry in (text or "").split(",") if entry.strip())
    return {column.strip(): kind.strip() for column, _, kind in entries}


def _is_more_than_a_name(value: Any) -> bool:
    if not isinstance(value, dict) or value.get("type") == "doc" or not _PERSON.isdisjoint(value):
        return False
    # What has an address of its own is a thing that the issue refers to, whatever else Jira says of it.
    is_reference = "self" in value and not _NAMES.isdisjoint(value)
    return not is_reference and not _DESCRIPTIVE.issuperset(value)


def _without_accounts(value: Any) -> Any:
    """People become their display names. Rich text becomes plain, since its mentions hold account ids."""
    if isinstance(value, list):
        return list(map(_without_accounts, value))
    if not isinstance(value, dict):
        return value
    if value.get("type") == "doc":
        return label(value)
    if not _PERSON.isdisjoint(value):
        return label(value.get("displayName"))
    return {name: _without_accounts(each) for name, each in value.items() if not _ACCOUNT_DETAIL.search(name)}
