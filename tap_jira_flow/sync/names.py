"""Holds what the stored issues name against Jira's lists, at a reconciliation."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from tap_jira_flow.jira import jql
from tap_jira_flow.jira.catalogs import Catalogs, Row
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.retry import TransientError
from tap_jira_flow.jira.source import Source
from tap_jira_flow.model import timestamps
from tap_jira_flow.model.names import Name
from tap_jira_flow.sync.bookmark import digest
from tap_jira_flow.sync.memory import LookupMemory, Use
from tap_jira_flow.sync.usage import Usage

_SITE_LISTS = {"issue_type": "issuetype", "priority": "priority", "resolution": "resolution"}
_MOST_SINGLED_OUT = 50


class NameCheck:
    """Gathers the names that are to be written, and the things that have gone."""

    def __init__(self, catalogs: Catalogs, usage: Usage, memory: LookupMemory) -> None:
        self._catalogs = catalogs
        self._usage = usage
        self._memory = memory
        self.changed = set[Name]()
        self.gone: list[Use] = []
        start_site_lists(catalogs)

    def check(self, projects: Sequence[Row], statuses: Sequence[Row]) -> None:
        self._note_whole_list("status", statuses)
        self._note_whole_list("project", [{"id": project["id"], "name": project["key"]} for project in projects])
        for kind, route in _SITE_LISTS.items():
            rows = self._catalogs.gather(self._catalogs.site_list, [route]).rows
            if rows:  # No site is without any, so an empty list says nothing.
                self._note_whole_list(kind, rows)
                self.gone += self._usage.missing(self._usage.of(kind), {row["id"] for row in rows})
        self._check_by_project("version")
        self._check_by_project("component")

    def _note_whole_list(self, kind: str, rows: Sequence[Row]) -> None:
        """Names that no issue uses are written too, since a setting may go on using them after a rename."""
        listed = sorted(_names(kind, rows))
        self.changed.update(self._usage.note_names(listed))
        digests = dict(self._memory.name_lists)
        if digests.get(kind) != digest(listed):
            in_use = {use.id for use in self._usage.of(kind)}
            self.changed.update(name for name in listed if name.named_id not in in_use)
            self._memory.name_lists = list((digests | {kind: digest(listed)}).items())

    def _check_by_project(self, kind: str) -> None:
        """A list costs a request, and can say nothing new of what an issue has just named."""
        uses = [use for use in self._usage.of(kind) if use.project_ids and not self._usage.is_named_now(use)]
        ask = self._catalogs.versions_of if kind == "version" else self._catalogs.components_of
        reading = self._catalogs.gather(ask, {str(id_) for use in uses for id_ in use.project_ids or ()})
        self.changed.update(self._usage.note_names(_names(kind, reading.rows)))
        answered = [use for use in uses if reading.answered_ids.issuperset(map(str, use.project_ids or ()))]
        self.gone += self._usage.missing(answered, {row["id"] for row in reading.rows})


def start_site_lists(catalogs: Catalogs) -> None:
    for route in _SITE_LISTS.values():
        catalogs.start(catalogs.site_list, route)


def clause_for(gone: Sequence[Use], source: Source, project_ids: Collection[str]) -> str | None:
    """JQL for the issues that name any of these: empty if there are none, and None if they may be anywhere."""
    issue_ids = {id_ for use in gone for id_ in use.issue_ids or ()}
    singled_out = _created_like(issue_ids, source) if len(issue_ids) <= _MOST_SINGLED_OUT else None
    widespread = [use for use in gone if use.issue_ids is None or singled_out is None]
    if any(use.project_ids is None for use in widespread):
        return None
    projects = {str(id_) for use in widespread for id_ in use.project_ids or ()}.intersection(project_ids)
    return jql.any_of(singled_out, jql.one_of("project", sorted(projects)) if projects else None)


def _created_like(issue_ids: Collection[int], source: Source) -> str | None:
    """By `created`, since Data Center refuses a search for an id that has been deleted since."""
    try:
        issues = source.peek(list(map(str, sorted(issue_ids))), ["created"]) if issue_ids else []
    except (TransientError, RefusedError):
        return None
    seconds = sorted({timestamps.parse(issue.fields["created"]).replace(microsecond=0) for issue in issues})
    spans = [(jql.since("created", second), jql.before("created", second + timedelta(seconds=1))) for second in seconds]
    return jql.any_of(*(jql.all_of(*span) for span in spans))


def _names(kind: str, rows: Iterable[Row]) -> list[Name]:
    return [Name(kind, row["id"], row["name"]) for row in rows if row["name"]]
