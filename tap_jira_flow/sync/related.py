"""The parents and linked issues that are not stored themselves. Their changes move no `updated` in the scope."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence

from tap_jira_flow.jira import wire
from tap_jira_flow.jira.catalogs import Row
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.retry import TransientError
from tap_jira_flow.jira.source import Source
from tap_jira_flow.model import names, values
from tap_jira_flow.sync.memory import Use
from tap_jira_flow.sync.usage import Usage

logger = logging.getLogger(__name__)

_FIELDS = ("summary", "status", "duedate", "created", "resolutiondate")


class RelatedIssues:
    """Data Center's Epic Link holds only a key, which Jira alone can tell to be a stored issue's, or a former one."""

    def __init__(self, source: Source, usage: Usage, present_ids: Collection[int]) -> None:
        self._source = source
        self._usage = usage
        self._present_ids = present_ids
        self._asked = set[str]()
        self._found: dict[str, wire.RawIssue] = {}  # By id and by key.
        self._has_failed = False

    def rows(self) -> list[Row] | None:
        """None if Jira would not say."""
        wanted = {use.id for use in self._usage.of(names.ISSUE) if not self._is_stored(use.id)}
        if not self._has_failed:
            self._ask(wanted - self._asked)
        if self._has_failed:
            return None
        issues = [self._found[id_] for id_ in wanted & self._found.keys()]
        return [_row(issue, self._team_fields()) for issue in issues if not self._is_stored(issue.id)]

    def gone(self) -> list[Use]:
        """Deleted, hidden, or named by a key that is no longer theirs."""
        if self.rows() is None:
            return []
        uses = self._usage.of(names.ISSUE)
        if self._source.unread.ids:  # Any key may be that of an issue which is there, and which Jira does not serve.
            uses = [use for use in uses if use.id.isdecimal()]
        return self._usage.missing(uses, self._found.keys() | {use.id for use in uses if self._is_stored(use.id)})

    def _team_fields(self) -> Sequence[str]:
        return self._source.to_fetch().field_ids.get("team", ())

    def _is_stored(self, id_or_key: str) -> bool:
        return id_or_key.isdecimal() and int(id_or_key) in self._present_ids

    def _ask(self, wanted: set[str]) -> None:
        self._asked |= wanted
        try:
            issues = peek_all(self._source, wanted, [*_FIELDS, *self._team_fields()])
        except (TransientError, RefusedError) as error:
            logger.warning("%s Keeping what was read before of the issues outside the scope.", error)
            self._has_failed = True
            return
        self._found |= {name: issue for issue in issues for name in (issue.id, issue.key)}


def peek_all(source: Source, ids_or_keys: set[str], fields: Sequence[str]) -> list[wire.RawIssue]:
    """Asks again for as long as more arrive: a server may cut its answer short, and only ids are followed up."""
    found: list[wire.RawIssue] = []
    while ids_or_keys:
        issues = source.peek(sorted(ids_or_keys), fields)
        found += issues
        arrived = {name for issue in issues for name in (issue.id, issue.key)}
        if ids_or_keys.isdisjoint(arrived):
            break
        ids_or_keys = {key for key in ids_or_keys - arrived if not key.isdecimal()}
    return found


def _row(issue: wire.RawIssue, team_fields: Sequence[str]) -> Row:
    teams = (values.team(issue.fields.get(field)) for field in team_fields)
    return {
        "id": issue.id,
        "key": issue.key,
        "project_key": issue.key.rpartition("-")[0],
        "summary": values.label(issue.fields.get("summary")),
        "status_category": values.status_category(issue.fields.get("status")),
        "due_date": values.day(issue.fields.get("duedate")),
        "team": next(filter(None, teams), None),
        "created": values.instant(issue.fields.get("created")),
        "closed_at": values.instant(issue.fields.get("resolutiondate")),
    }
