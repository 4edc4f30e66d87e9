"""The search index. Like Jira's it is a copy of the issues, in whole seconds, that can lag behind them."""

from __future__ import annotations

import sqlite3
import threading
from typing import Any

from tap_jira_flow.simulator.records import Issue

_TABLES = """
    create table issues (
        id integer primary key, project, number, created, updated, resolved, status, category, parent,
        issuetype collate nocase, priority collate nocase, resolution collate nocase
    );
    create table sprints (issue, sprint, primary key (issue, sprint));
    create index members on sprints (sprint);
"""


class Index:
    def __init__(self) -> None:
        self._pending: dict[int, Issue | None] = {}
        self._results: dict[tuple[str, tuple[Any, ...]], list[int]] = {}
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.executescript(_TABLES)

    def put(self, id_: int, issue: Issue | None) -> None:
        """None removes it. The writing waits for the next search, which makes a run of edits cheap."""
        with self._lock:
            self._pending[id_] = issue

    def search(self, clauses: str, values: tuple[Any, ...]) -> list[int]:
        with self._lock:
            if self._pending:
                self._write()
            if (clauses, values) not in self._results:
                found = self._database.execute(f"select id from issues where {clauses}", values)
                self._results[clauses, values] = [id_ for (id_,) in found]
            return self._results[clauses, values]

    def _write(self) -> None:
        ids = [(id_,) for id_ in self._pending]
        issues = [issue for issue in self._pending.values() if issue]
        memberships = ((issue.id, sprint.id) for issue in issues for sprint in issue.sprints)
        self._database.executemany("delete from issues where id = ?", ids)
        self._database.executemany("delete from sprints where issue = ?", ids)
        self._database.executemany(f"insert into issues values ({', '.join('?' * 12)})", map(_row, issues))
        self._database.executemany("insert into sprints values (?, ?)", memberships)
        self._pending.clear()
        self._results.clear()


def _row(issue: Issue) -> tuple[Any, ...]:
    times = [ms and ms // 1000 * 1000 for ms in (issue.created, issue.updated, issue.resolved)]
    place = issue.status.id, issue.status.category, issue.parent
    return issue.id, issue.project, issue.number, *times, *place, issue.type, issue.priority, issue.resolution
