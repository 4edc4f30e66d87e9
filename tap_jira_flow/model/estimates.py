"""An issue's estimates. A site has several fields for them, and an issue can hold a stale value in one it does not use.

The project's kind chooses among them here. Each is stored too, so that the transform can go by the board.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from tap_jira_flow.model import values
from tap_jira_flow.model.changes import Change
from tap_jira_flow.model.columns import TEAM_MANAGED_POINTS, TIME_FIELDS, FieldIds, estimate_named

COLUMNS = ("story_points", "estimates")
_SECONDS_PER_HOUR = 3600


def amount(field_id: str | None, value: Any) -> float | None:
    """Points, or hours."""
    number = None if value is None else values.story_points(value)
    return number / _SECONDS_PER_HOUR if number and field_id in TIME_FIELDS else number


def as_json(fields: Mapping[str, Any], ids: Sequence[str]) -> str | None:
    """The transform finds a field in this text by splitting it, so there must be no spaces."""
    return msgspec.json.encode({id_: amount(id_, fields.get(id_)) for id_ in ids}).decode() if ids else None


def points_field(fields: Mapping[str, Any], changes: Sequence[Change], field_ids: FieldIds) -> str | None:
    """Of the fields for its project's kind, the first with a value, or else the one that had a value last."""
    candidates = _of_projects_kind(fields, field_ids)
    if len(candidates) <= 1:
        return candidates[0] if candidates else None
    changed = (id_ for change in reversed(changes) for id_ in _possible_fields(change, field_ids) if id_ in candidates)
    return values.first_filled(fields, candidates) or next(changed, candidates[0])


def with_its_field(change: Change, fields: Mapping[str, Any], own_field: str | None, field_ids: FieldIds) -> Change:
    """A change to an estimate, with the id of the field that it belongs to, and that field's column."""
    possible = _possible_fields(change, field_ids)
    if own_field in possible or not possible:
        return replace(change, field_id=own_field, column="story_points")
    return replace(change, field_id=values.first_filled(fields, possible) or possible[0], column="estimates")


def _of_projects_kind(fields: Mapping[str, Any], field_ids: FieldIds) -> Sequence[str]:
    candidates = field_ids.get("story_points", ())
    is_team_managed = values.part(fields.get("project"), "simplified")
    if len(candidates) <= 1 or is_team_managed is None:
        return candidates
    team_managed = field_ids.get(TEAM_MANAGED_POINTS, ())
    return [id_ for id_ in candidates if (id_ in team_managed) == is_team_managed] or candidates


def _possible_fields(change: Change, field_ids: FieldIds) -> Sequence[str]:
    """Data Center's histories give a name and no id, and several fields can bear one name."""
    if change.column not in COLUMNS:
        return ()
    if change.field_id:
        return (change.field_id,)
    name = change.field or ""
    if name in TIME_FIELDS:
        return (name,)
    return field_ids.get(estimate_named(name)) or field_ids.get(change.column, ())
