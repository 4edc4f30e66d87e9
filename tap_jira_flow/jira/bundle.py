"""Puts issues together from the answers that describe them, whether they come from Jira or from the archive."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.history import EntryKey, content_key, read_history
from tap_jira_flow.jira.http import Reply
from tap_jira_flow.model import parts
from tap_jira_flow.model.changes import Tracking
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.steps import Part
from tap_jira_flow.model.values import part

# The archive's journal stores these names.
SHAPES: dict[str, type[Any]] = {
    "issues": wire.IssuePage,
    "issue": wire.RawIssue,
    "bulk_changelog": wire.BulkChangelogPage,
    "changelog": wire.ChangelogPage,
    "comment": wire.CommentPage,
    "worklog": wire.WorklogPage,
}


class Bundle:
    """A later snapshot replaces an earlier one. History entries never change, so those of all routes add up."""

    def __init__(self, tracking: Tracking | None = None) -> None:
        self._tracking = tracking
        self._entries: dict[tuple[str, str], list[dict[str, Any]]] = {}
        self.parts: list[Part] = []
        self.raw: dict[str, wire.RawIssue] = {}
        self._histories: dict[str, dict[EntryKey, wire.History]] = defaultdict(dict)
        self._totals: dict[str, int] = {}
        self._issues: dict[str, Issue] = {}

    def add(self, kind: str, reply: Reply[Any], issue_id: str | None = None) -> None:
        self.parts.append(Part(kind, reply.archived_as, issue_id))
        answer = reply.value
        if kind == "bulk_changelog":
            for log in answer.issue_change_logs:
                self._add_histories(str(log.issue_id), log.change_histories, None)
        elif issue_id and kind in parts.PAGED_FIELDS:
            self._entries.setdefault((issue_id, kind), []).extend(answer.entries)
            self._issues.pop(issue_id, None)
        elif issue_id:
            self._add_histories(issue_id, answer.values, answer.total)
        else:
            for raw in [answer] if kind == "issue" else answer.issues:
                self.raw[raw.id] = raw
                self._issues.pop(raw.id, None)
                if raw.changelog:
                    self._add_histories(raw.id, raw.changelog.histories, raw.changelog.total)

    def keep_only(self, ids: Iterable[str]) -> None:
        self.raw = {id_: self.raw[id_] for id_ in ids if id_ in self.raw}

    def drop(self, ids: Iterable[str]) -> None:
        for id_ in ids:
            self.raw.pop(id_, None)

    def is_short(self, id_: str) -> bool:
        return len(self._histories[id_]) < self._totals.get(id_, 0)

    def is_cut(self, id_: str, field: str) -> bool:
        """Whether the issue has more comments or worklogs than Jira embedded."""
        fields = self.raw[id_].fields
        total = part(fields.get(field), "total")
        return isinstance(total, int) and total > len(parts.entries(fields, field))

    def needs_second_look(self, id_: str) -> bool:
        return bool(self.flaw(id_)) or self.issue(id_).is_doubtful

    def issue(self, id_: str) -> Issue:
        if id_ not in self._issues:
            raw = self.raw[id_]
            try:
                transitions, changes = read_history(self._histories[id_], self._tracking)
                if self._tracking and self._tracking.spares_links and not raw.fields.get("issuelinks"):
                    changes = [change for change in changes if not change.is_link]
                self._issues[id_] = Issue.read(id_, raw.key, self._whole_fields(raw), transitions, changes)
            except ValueError as error:
                raise FlowError(f"Jira gives {raw.key} a date that cannot be read: {error}.") from None
        return self._issues[id_]

    def flaw(self, id_: str) -> str | None:
        """Why the issue cannot be written as it stands."""
        if self.is_short(id_):
            counts = f"{len(self._histories[id_])} of {self._totals[id_]}"
            return f"Jira gives only {counts} history entries of {self.raw[id_].key}, so its timeline is incomplete."
        try:
            self.issue(id_)
        except FlowError as error:
            return str(error)
        return None

    def issues(self) -> list[Issue]:
        for flaw in filter(None, map(self.flaw, self.raw)):
            raise FlowError(flaw)
        return [self.issue(id_) for id_ in self.raw]

    def _add_histories(self, id_: str, histories: list[wire.History] | None, total: int | None) -> None:
        known = self._histories[id_]
        for history in histories or ():
            known[str(history.id) if history.id else content_key(history)] = history
        if total is not None:
            self._totals[id_] = max(total, self._totals.get(id_, 0))
        self._issues.pop(id_, None)

    def _whole_fields(self, raw: wire.RawIssue) -> dict[str, Any]:
        fields = raw.fields
        for field, name in parts.PAGED_FIELDS.items():
            entries = self._entries.get((raw.id, field))
            if entries is not None:
                fields = fields | {field: {name: entries, "total": len(entries)}}
        return fields
