"""What the simulated Jira holds, and the edits that can be made to it. Times are epoch milliseconds."""

from __future__ import annotations

import itertools
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000
CATEGORY_IDS = {"new": 2, "indeterminate": 4, "done": 3}


class Status(NamedTuple):
    id: str
    name: str
    category: str


class Change(NamedTuple):
    """A history entry. Without statuses it is an edit of some other field."""

    id: int
    at: int
    old: Status | None = None
    new: Status | None = None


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
    sprint: str | None = None
    points: float | None = None

    @property
    def key(self) -> str:
        return f"{self.project}-{self.number}"


class Site:
    """Search reads an index of its own, which can lag behind the issues as Jira's does."""

    def __init__(self, projects: Iterable[str], statuses: Iterable[Status]) -> None:
        self.projects = {key: str(10_000 + n) for n, key in enumerate(projects)}
        self.statuses = list(statuses)
        self.levels = {"Sub-task": -1, "Subtask": -1, "Epic": 1, "Initiative": 2}  # By type; any other is at 0.
        self.issues: dict[int, Issue] = {}
        self.clock_offset = 0
        self._numbers, self._change_ids = Counter[str](), itertools.count(10_000)
        self._unindexed: set[int] = set()
        self._results: dict[tuple[str, tuple[Any, ...]], list[int]] = {}
        self._lock = threading.RLock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute(
            "create table issues (id integer primary key, project, number, created, updated, category,"
            " issuetype collate nocase, priority collate nocase, resolution collate nocase, resolved)"
        )

    def now(self) -> int:
        return int(time.time() * 1000) + self.clock_offset

    def next_number(self, project: str) -> int:
        self._numbers[project] += 1
        return self._numbers[project]

    def change(self, at: int, old: Status | None = None, new: Status | None = None) -> Change:
        return Change(next(self._change_ids), at, old, new)

    def put(self, *issues: Issue, indexed: bool = True) -> None:
        with self._lock:
            self.issues.update((issue.id, issue) for issue in issues)
            if indexed:
                self._refresh([issue.id for issue in issues])
            else:
                self._unindexed.update(issue.id for issue in issues)

    def edit(self, id_: int, *, indexed: bool = True, **fields: Any) -> None:
        """Changes fields as a user would: `updated` moves, and the history and the resolution follow the status."""
        old = self.issues[id_]
        at = max(self.now(), old.updated + 1)
        if status := fields.get("status"):
            is_done = status.category == "done"
            fields |= {"resolved": at if is_done else None, "resolution": "Done" if is_done else None}
        if "project" in fields:
            fields["number"] = self.next_number(fields["project"])
        entry = self.change(at, old.status, status) if status else self.change(at)
        self.put(replace(old, updated=at, history=(*old.history, entry), **fields), indexed=indexed)

    def delete(self, id_: int) -> Issue:
        with self._lock:
            issue = self.issues.pop(id_)
            self._refresh([id_])
            return issue

    def reindex(self) -> None:
        with self._lock:
            self._refresh(list(self._unindexed))

    def search(self, clauses: str, values: tuple[Any, ...]) -> list[int]:
        with self._lock:
            if (clauses, values) not in self._results:
                found = self._index.execute(f"select id from issues where {clauses}", values)
                self._results[clauses, values] = [id_ for (id_,) in found]
            return self._results[clauses, values]

    def _refresh(self, ids: list[int]) -> None:
        self._results.clear()
        self._unindexed.difference_update(ids)
        self._index.executemany("delete from issues where id = ?", ((id_,) for id_ in ids))
        rows = (_row(issue) for issue in map(self.issues.get, ids) if issue)
        self._index.executemany("insert into issues values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def _row(issue: Issue) -> tuple[Any, ...]:
    """The index holds whole seconds, as Jira's may."""
    times = _second(issue.created), _second(issue.updated)
    names = issue.status.category, issue.type, issue.priority, issue.resolution
    return issue.id, issue.project, issue.number, *times, *names, issue.resolved and _second(issue.resolved)


def _second(ms: int) -> int:
    return ms // 1000 * 1000
