"""An issue's visits to statuses, from its status changes."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

_PLACE = attrgetter("at", "history_id", "position")


class Status(NamedTuple):
    id: str | None
    name: str | None

    def is_same(self, other: Status) -> bool:
        return self.id == other.id if self.id and other.id else self.name == other.name


class Transition(NamedTuple):
    at: datetime
    history_id: int
    position: int
    source: Status
    target: Status


class Timeline(NamedTuple):
    """Each visit is a status and the time it was entered. It lasts until the next; the last is open."""

    visits: list[tuple[Status, datetime]]
    has_history: bool
    is_broken: bool
    is_mismatched: bool
    precedes_creation: bool


def _opens_a_visit(target: Status, open_status: Status) -> bool:
    """An id is news even under the same name: a Started set may be given by id."""
    if target.id:
        return target.id != open_status.id
    return target.name != open_status.name


def build_timeline(created: datetime, current: Status, transitions: Iterable[Transition]) -> Timeline:
    ordered = sorted(transitions, key=_PLACE)
    if not ordered:
        return Timeline([(current, created)], False, False, False, False)
    status = ordered[0].source
    visits, is_broken = [(status, created)], False
    for at, _, _, source, target in ordered:
        is_broken = is_broken or not source.is_same(status)
        if _opens_a_visit(target, status):
            status = target
            visits.append((status, max(at, created)))
    return Timeline(visits, True, is_broken, not status.is_same(current), ordered[0].at < created)
