"""Keeps sprints current. Starting or closing one moves no issue's `updated`.

So the state remembers one member of each open sprint. The Sprint fields of 100 members come in one request, and need no
right to the Agile routes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira.catalogs import Catalogs, Row, UnansweredError
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Source
from tap_jira_flow.model import values
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.sprints import sprint_id, sprint_row, sprints_in
from tap_jira_flow.model.steps import Rows
from tap_jira_flow.sync.bookmark import digest
from tap_jira_flow.sync.memory import LookupMemory, OpenSprint, Use

MOST_WATCHED = 300  # Any others wait for the reconciliation. Active ones go first.
_NO_MEMBER = 0
_DIGEST_LENGTH = 8


class _Finding(NamedTuple):
    id: str
    row: Row | None = None  # None if it is deleted, or if Jira would not say.
    member_id: int = _NO_MEMBER
    is_deleted: bool = False


class SprintWatch:
    def __init__(self, site: Site, source: Source, catalogs: Catalogs, memory: LookupMemory) -> None:
        self._site = site
        self._source = source
        self._catalogs = catalogs
        self._memory = memory
        self._open = {str(sprint.id): sprint for sprint in memory.open_sprints}
        self._found: dict[str, _Finding] = {}  # In this run.
        self._member_check: Future[dict[str, _Finding]] | None = None
        self._empty_checks: list[Future[_Finding]] = []

    def start_check(self, *, is_thorough: bool) -> None:
        """Asks after the open sprints while the issues are read, so that a run with nothing new ends sooner."""
        members = {sprint.member_id for sprint in self._open.values()} - {_NO_MEMBER}
        self._member_check = self._site.tasks.submit(self._shown_by, members)
        empty = [sprint for sprint in self._open.values() if not sprint.member_id]
        if not is_thorough:  # Each costs two requests, so the active ones take turns.
            empty = [sprint for sprint in empty if sprint.is_active][:1]
        self._empty_checks = [self._site.tasks.submit(self._look_for_one, str(sprint.id)) for sprint in empty]

    def finish_check(self) -> Iterator[Rows]:
        """What the run's issues have said of a sprint since is newer, and stands."""
        findings = {found.id: found for found in (check.result() for check in self._empty_checks)}
        if self._member_check:
            findings |= self._member_check.result()
        unchecked = {id_: sprint for id_, sprint in self._open.items() if id_ not in self._found}
        checked = [found for id_, found in findings.items() if id_ in unchecked]
        left_by_member = [id_ for id_, sprint in unchecked.items() if sprint.member_id and id_ not in findings]
        return self._record([*checked, *self._look_for(left_by_member)])

    def named_by(self, issues: Sequence[Issue], listed_ids: Callable[[], set[str]]) -> Iterator[Rows]:
        field_ids = self._source.to_fetch().field_ids
        findings: dict[str, _Finding] = {}
        in_histories = set[str]()
        for issue in issues:
            for sprint in sprints_in(issue.value("sprint", field_ids)):
                id_ = sprint_id(sprint)
                if id_ and id_ not in findings and not self._has_member(id_):
                    findings[id_] = _Finding(id_, sprint_row(sprint), int(issue.id))
            for change in issue.changes:
                if change.column == "sprint":
                    in_histories.update(values.ids_in(change.from_id), values.ids_in(change.to_id))
        unknown = in_histories - findings.keys() - self._found.keys() - self._open.keys()
        if unknown:
            unknown -= listed_ids()
        return self._record([*findings.values(), *self._look_for(unknown)])

    def watch_listed(self, rows: Sequence[Row], *, knows_members: bool) -> Iterator[Rows]:
        """Takes up the open sprints of the boards."""
        known = self._found.keys() | self._open.keys()
        new = [row for row in rows if row["state"] != "closed" and row["id"] not in known]
        new.sort(key=lambda row: row["state"] != "active")
        new = new[:MOST_WATCHED]
        if knows_members:
            return self._record([_Finding(row["id"], row) for row in new])
        return self._record(self._look_for([row["id"] for row in new]))

    def latest_of(self, listed: Sequence[Row]) -> list[Row]:
        """The boards were read as the run began, so what it has found since is newer."""
        findings = (self._found.get(row["id"], _Finding(row["id"])) for row in listed)
        return [found.row or row for found, row in zip(findings, listed, strict=True) if not found.is_deleted]

    def check_unlisted(self, uses: Sequence[Use]) -> Iterator[Rows]:
        """A sprint that no board lists may be deleted, or only its board. A member then shows it as it is."""
        unchecked = {use.id for use in uses} - self._found.keys()
        shown = self._shown_by({use.member_id for use in uses if use.id in unchecked} - {_NO_MEMBER})
        findings = [
            *(shown[id_] for id_ in sorted(unchecked & shown.keys())),
            *self._look_for(unchecked - shown.keys()),
        ]
        return self._record(findings, {use.id: use.digest for use in uses if use.digest})

    def note_found(self, uses: Iterable[Use]) -> None:
        """Keeps what `check_unlisted` will need."""
        for use in uses:
            if self.exists(use.id):
                use.digest = digest(self._found[use.id].row, _DIGEST_LENGTH)
                use.member_id = self._found[use.id].member_id

    def is_deleted(self, id_: str) -> bool:
        return id_ in self._found and self._found[id_].is_deleted

    def exists(self, id_: str) -> bool:
        return id_ in self._found and self._found[id_].row is not None

    def is_empty(self, id_: str) -> bool:
        return self.exists(id_) and not self._has_member(id_)

    def _has_member(self, id_: str) -> bool:
        return id_ in self._found and self._found[id_].member_id != _NO_MEMBER

    def _record(self, findings: Iterable[_Finding], digests: Mapping[str, str] | None = None) -> Iterator[Rows]:
        """`digests` are those of closed sprints, as last written."""
        rows = []
        deleted_ids = []
        for found in findings:
            self._found[found.id] = found
            before = self._open.pop(found.id, None)
            if found.is_deleted:
                deleted_ids.append(found.id)
            elif not found.row:  # A reconciliation asks again.
                self._open[found.id] = OpenSprint(int(found.id), _NO_MEMBER, before.digest if before else "", False)
            else:
                state = found.row["state"]
                now = OpenSprint(int(found.id), found.member_id, digest(found.row, _DIGEST_LENGTH), state == "active")
                if now.digest != (before.digest if before else (digests or {}).get(found.id)):
                    rows.append(found.row)
                if state != "closed":
                    self._open[found.id] = now
        by_urgency = sorted(self._open.values(), key=lambda sprint: (not sprint.is_active, not sprint.member_id))
        self._memory.open_sprints = by_urgency[:MOST_WATCHED]
        if rows or deleted_ids:
            yield Rows("sprints", rows, deleted_ids=deleted_ids)

    def _look_for(self, ids: Iterable[str]) -> list[_Finding]:
        return list(self._site.tasks.map(self._look_for_one, sorted(ids)))

    def _look_for_one(self, id_: str) -> _Finding:
        try:
            member_id = self._source.any_id(f"sprint = {id_}")
        except (RefusedError, SettingError):  # Data Center refuses the id of a deleted sprint.
            member_id = None
        shown = self._shown_by([int(member_id)] if member_id else [])
        if id_ in shown:
            return shown[id_]
        try:
            row = self._catalogs.sprint(id_)
        except UnansweredError:
            return _Finding(id_)
        return _Finding(id_, row, is_deleted=row is None)

    def _shown_by(self, member_ids: Iterable[int]) -> dict[str, _Finding]:
        fields = self._source.to_fetch().field_ids["sprint"]
        if not fields:
            return {}
        shown = {}
        for member in self._source.peek(list(map(str, sorted(member_ids))), fields):
            sprints = [sprint for field in fields for sprint in sprints_in(member.fields.get(field))]
            for sprint in sprints:
                id_ = sprint_id(sprint)
                if id_:
                    shown[id_] = _Finding(id_, sprint_row(sprint), int(member.id))
        return shown
