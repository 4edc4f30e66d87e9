"""Reads the entries of an issue's history into its transitions and its changes to other fields."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tap_jira_flow.jira import wire
from tap_jira_flow.model import timestamps
from tap_jira_flow.model.changes import Change, Tracking
from tap_jira_flow.model.segments import Status, Transition
from tap_jira_flow.model.values import label

# An entry's id, or its content if it has none.
EntryKey = str | tuple[str, ...]

_LONGEST_ID = 20


def read_history(
    entries: Mapping[EntryKey, wire.History], tracking: Tracking | None
) -> tuple[list[Transition], list[Change]]:
    transitions: list[Transition] = []
    changes: list[Change] = []
    for index, (key, entry) in enumerate(entries.items()):
        entry_id = key if isinstance(key, str) else f"unnumbered-{index}"
        number = int(entry_id) if entry_id.isdecimal() and len(entry_id) < _LONGEST_ID else 0
        at = None  # Read only if an item is kept, so that a bad date on any other stops nothing.
        for position, item in enumerate(entry.items or ()):
            move = _move(item)
            if move:
                at = at or timestamps.parse(entry.created)
                transitions.append(Transition(at, number, position, *move))
            column = tracking.column_of(item.field_id, item.name, item.fieldtype) if tracking else None
            if column is not None:
                at = at or timestamps.parse(entry.created)
                changes.append(Change(at, number, position, entry_id, column, *_texts(item)))
    return transitions, changes


def content_key(entry: wire.History) -> tuple[str, ...]:
    """Stands in for a missing id, and is the same on every route."""
    try:
        at = str(timestamps.parse(entry.created))
    except ValueError:
        at = str(entry.created)
    items = entry.items or []
    status_items = [item for item in items if item.is_status]
    return (at, *(f"{item.name}>{item.to_string}" for item in status_items or items))


@lru_cache(wire.MOST_SHARED)
def _move(item: wire.Item) -> tuple[Status, Status] | None:
    """From which status to which, if it is a change of status."""
    if not item.is_status:
        return None
    return _status(item.source_id, item.from_string), _status(item.to, item.to_string)


def _status(id_: Any, name: Any) -> Status:
    return Status(str(id_) if id_ else None, None if name is None else str(name))


@lru_cache(wire.MOST_SHARED)
def _texts(item: wire.Item) -> list[str | None]:
    given = item.name, item.field_id, item.source_id, item.from_string, item.to, item.to_string
    return [label(value) or None for value in given]
