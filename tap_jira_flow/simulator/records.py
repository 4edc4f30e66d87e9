"""The things a simulated Jira holds. Times are epoch milliseconds, and a person is known by their original name."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Literal, NamedTuple

MINUTE = 60_000
HOUR = 3_600_000
DAY = 86_400_000
CATEGORY_IDS = {"new": 2, "indeterminate": 4, "done": 3}
# By name: the wording as read from the link's source, and from its target.
LINK_TYPES = {
    "Blocks": ("blocks", "is blocked by"),
    "Dependency": ("depends on", "is depended on by"),
    "Duplicate": ("duplicates", "is duplicated by"),
    "Relates": ("relates to", "relates to"),
}
YES_NO = {True: ("10030", "Yes"), False: ("10031", "No")}  # The id and text of each option.
ADMIN = "Riley Park"  # Signs in, reports every issue and makes every change.
# What a board estimates by: a field of `Issue`, or Jira's word for using none.
Estimation = Literal["points", "other_points", "original_estimate", "issueCount", "none"]


class Status(NamedTuple):
    id: str
    name: str
    category: str


class Item(NamedTuple):
    """What a history entry says of one field other than the status."""

    field: str
    old_id: str | None
    old_text: str | None
    new_id: str | None
    new_text: str | None


class Change(NamedTuple):
    """A history entry. With neither statuses nor items it is an edit of a custom field that is called Status."""

    id: int
    at: int
    old: Status | None = None
    new: Status | None = None
    items: tuple[Item, ...] = ()


class Link(NamedTuple):
    """With the type Blocks, the source blocks the target."""

    id: int
    type: str
    source: int
    target: int


class Note(NamedTuple):
    """A comment or, if it has seconds, a worklog."""

    id: int
    issue_id: int
    author: str
    created: int
    updated: int
    text: str
    seconds: int = 0
    is_internal: bool = False  # A service desk hides such a comment from its customers.


@dataclass(eq=False)
class Version:
    id: int
    project: str
    name: str
    start: int
    release: int
    is_released: bool = False


@dataclass(eq=False)
class Board:
    id: int
    project: str
    kind: str
    columns: dict[str, list[Status]]
    name: str
    is_hidden: bool = False
    estimation: Estimation = "points"

    def estimate(self, issue: Issue) -> float | None:
        """Time is in hours. A board that uses no field leaves story points."""
        if self.estimation == "original_estimate":
            return None if issue.original_estimate is None else issue.original_estimate / 3600
        return issue.other_points if self.estimation == "other_points" else issue.points

    def is_done(self, status: Status) -> bool:
        last_column = [statuses for statuses in self.columns.values() if statuses][-1]
        return any(status.id == each.id for each in last_column)


@dataclass(eq=False)
class Sprint:
    id: int
    board: Board
    name: str
    state: str = "future"
    started: int | None = None
    completed: int | None = None
    goal: str = ""
    # What really happened, noted as it happens, so that a test need not trust a reading of the histories.
    members: dict[int, None] = field(default_factory=dict, repr=False)  # In it now, or at its close.
    moves: list[tuple[int, int, bool]] = field(default_factory=list, repr=False)  # When, which issue, in or out.
    at_start: dict[int, Issue] = field(default_factory=dict, repr=False)
    added: dict[int, Issue] = field(default_factory=dict, repr=False)  # Each as it first joined.
    at_close: dict[int, Issue] = field(default_factory=dict, repr=False)  # The removed ones too.


@dataclass(frozen=True, slots=True)
class Issue:
    id: int
    project: str
    number: int
    status: Status
    created: int
    updated: int
    history: tuple[Change, ...] = ()
    resolved: int | None = None
    resolution: str | None = None
    type: str = "Story"
    summary: str = "An issue"
    priority: str = "Medium"
    assignee: str | None = None
    team: str | None = None
    points: float | None = None
    other_points: float | None = None  # In the one of Cloud's two points fields that its project does not use.
    original_estimate: int | None = None  # In seconds.
    due: str | None = None  # As 2026-12-31.
    is_on_hold: bool | None = None  # This and the next three are custom fields.
    cost: float | None = None
    go_live: str | None = None  # As 2026-12-31.
    sla_elapsed: int | None = None
    parent: int | None = None
    is_flagged: bool = False
    sprints: tuple[Sprint, ...] = ()
    labels: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    versions: tuple[Version, ...] = ()
    links: tuple[Link, ...] = ()
    comments: tuple[Note, ...] = ()
    worklogs: tuple[Note, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.project}-{self.number}"

    @property
    def sprint(self) -> str | None:
        """The name of the latest."""
        return self.sprints[-1].name if self.sprints else None


def id_of(*names: str) -> str:
    """The same on every site, so that a seed always gives the same answers."""
    return str(zlib.crc32("/".join(names).encode()))


def day_of(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, timezone.utc).date().isoformat()


def account_id(person: str) -> str:
    return person.encode().hex()
