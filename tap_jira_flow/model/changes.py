"""Changes to an issue's other fields, from the same history as its visits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from tap_jira_flow.model import sprints, values

_PLACE = attrgetter("at", "history_number", "position")


@dataclass(frozen=True)
class Tracking:
    """Which history items are kept, each with the column of `issues` that its field feeds, or an empty name."""

    by_id: dict[str, str]
    # For items with no field id: all on Data Center, and links and parents on Cloud. See `name_key`.
    by_name: dict[str, str]
    takes_all: bool = False
    # Parent changes are kept wherever a whole history is read, and are no reason to read all of them whole.
    spares_parents: bool = False
    # Changes of links are kept only for the issues that have a link now, so only those need whole histories.
    spares_links: bool = False

    def column_of(self, field_id: Any, name: Any, field_type: Any) -> str | None:
        """None for an item that is not kept."""
        if field_id:
            column = self.by_id.get(str(field_id))
        else:
            column = self.by_name.get(name_key(str(name), is_custom=field_type == "custom"))
        return "" if column is None and self.takes_all else column


def name_key(name: str, *, is_custom: bool) -> str:
    """A custom field can bear the name of a system field."""
    return f"{'custom' if is_custom else 'jira'}:{name.strip().casefold()}"


class Change(Struct, frozen=True, gc=False):
    at: datetime
    history_number: int
    position: int
    history_id: str
    column: str
    field: str | None
    field_id: str | None
    from_id: str | None
    from_text: str | None
    to_id: str | None
    to_text: str | None

    @property
    def is_link(self) -> bool:
        return is_link(self.field_id, self.field)


def is_link(field_id: Any, name: Any) -> bool:
    return bool(field_id == "issuelinks" if field_id else name == "Link")


class _Comparison(NamedTuple):
    """Two readings that are equal for the same value: of the field, and of the id and text of one side of a change."""

    of_field: Callable[[Any], object]
    of_side: Callable[[str | None, str | None], object]


# The columns whose changes are held against the present value. Imports and post functions set assignees and
# resolutions with no entry too often for a mismatch there to mean anything.
COMPARISONS = {
    "sprint": _Comparison(lambda value: set(sprints.sprint_ids(value)), lambda id_, _: set(values.ids_in(id_))),
    "story_points": _Comparison(values.story_points, lambda _, text: values.story_points(text)),
    "is_flagged": _Comparison(bool, lambda id_, text: bool(id_ or text)),
}


def in_true_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(changes, key=_PLACE)


def lead_to(changes: Sequence[Change], column: str, field_value: Any) -> bool:
    """Whether each change to the column starts where the one before ended, and the last ends in `field_value`."""
    comparison = COMPARISONS[column]
    value = comparison.of_field(field_value)
    for change in reversed(changes):
        if change.column == column:
            if comparison.of_side(change.to_id, change.to_text) != value:
                return False
            value = comparison.of_side(change.from_id, change.from_text)
    return True
