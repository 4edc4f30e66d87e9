"""Whether the database holds just the issues that Jira has in scope, project by project."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tap_jira_flow.verify.findings import Findings, counted, issues
from tap_jira_flow.verify.live import Live
from tap_jira_flow.verify.stored import Stored

_UNFINISHED = "statusCategory != 3"
_SHIFTING_JQL = re.compile(r"\(\s*\)|\b(?:start|end)Of\w+\(|[\s\"'=<>][-+]?\d+[mhdw]\b", re.IGNORECASE)
# Jira does not say when an issue went, so a few count as having gone since the last look for them.
_FEW_GONE = 3
_SHARE_GONE = 0.05
_ESTIMATE_ERROR = 0.02
_HOUR = 3_600_000
_PERIOD_EDGES_HOURS = [0, 1, 6, 24, 3 * 24, 7 * 24, 30 * 24, 90 * 24]
_ADVICE = (
    "Sync with reconcile_interval_hours set to 0, and transform. If that does not cure it, sync with --full-refresh. "
    "Other causes: settings or an account that differ from the sync's, or a stream map that filters issues."
)


@dataclass(frozen=True)
class Scope:
    """What the database claims to hold: the filter's issues updated from `start` on, and unfinished ones."""

    project_ids: list[str]
    jql: str | None
    has_other_projects: bool  # The filter alone sets the scope, so it may reach projects that the database lacks.
    start: int
    takes_unfinished: bool
    settled_before: int  # A later edit may have come too late for the sync.

    @property
    def bounds(self) -> str:
        return f"updated >= {self.start}" + (f" OR {_UNFINISHED}" if self.takes_unfinished else "")

    @property
    def projects(self) -> str:
        return f"project in ({', '.join(self.project_ids)})"

    def clause(self, project_id: str | None) -> str | None:
        """None stands for every other project."""
        if project_id:
            return f"project = {project_id}"
        return f"project not in ({', '.join(self.project_ids)})" if self.project_ids else None


class _Listing(NamedTuple):
    total: int
    ids: set[str]
    unfinished: set[str]


def compare(stored: Stored, live: Live, scope: Scope) -> tuple[Findings, set[str]]:
    """Also gives the ids of the issues that were edited since the sync."""
    projects = [*scope.project_ids, *([None] if scope.has_other_projects else [])]
    listings = live.each(lambda project: _listing(live, scope, project), projects)
    edited = _edited(live, scope)  # Last, so that it takes in the edits made meanwhile.
    findings = Findings("Issues in each project", advice=_ADVICE)
    for project, listing in zip(projects, listings, strict=True):
        if project or listing.ids or listing.total:
            _compare_project(findings, stored, scope, project, listing, edited)
    unchecked = [id_ for id_ in stored.project_ids() if id_ not in scope.project_ids]
    if unchecked:
        findings.notes.append(f"Not compared: {counted(len(unchecked), 'stored project')} outside the settings' scope.")
    return findings, edited


def misdated(stored: Stored, live: Live, scope: Scope) -> set[str]:
    """The issues whose stored `updated` lies in another period than Jira's. Lists of ids alone can tell that."""
    edges = [scope.settled_before - hours * _HOUR for hours in _PERIOD_EDGES_HOURS]

    def listed(period: tuple[int, int]) -> set[str]:
        return live.ids(scope.projects, scope.jql, f"updated < {period[0]} AND updated >= {period[1]}")

    periods = list(pairwise(edges)) if scope.project_ids else []
    found: set[str] = set()
    for (end, start), ids in zip(periods, live.each(listed, periods), strict=True):
        found |= stored.updated_outside(list(ids), start, end)
    return found


def _listing(live: Live, scope: Scope, project: str | None) -> _Listing:
    clauses = scope.clause(project), scope.jql, scope.bounds
    return _Listing(live.count(*clauses), live.ids(*clauses), live.ids(*clauses, _UNFINISHED))


def _edited(live: Live, scope: Scope) -> set[str]:
    """Without the filter, since an edit can take an issue out of it."""
    since = f"updated >= {scope.settled_before}"
    edited = live.ids(scope.projects, since) if scope.project_ids else set()
    return edited | live.ids(scope.jql, since) if scope.has_other_projects else edited


def _compare_project(
    findings: Findings, stored: Stored, scope: Scope, project: str | None, listing: _Listing, edited: set[str]
) -> None:
    name = f"Project {project}" if project else "Other projects"
    rows = stored.issues_of(project)
    unfinished = {id_ for id_, _, is_unfinished in rows if is_unfinished}
    held = {id_ for id_, _, _ in rows}
    due = {id_ for id_, updated, _ in rows if (updated or 0) >= scope.start}
    due |= unfinished if scope.takes_unfinished else set()
    excused = len((listing.ids ^ due) & edited)
    excuse = f"; {excused:,} came or went by an edit since the sync" if excused else ""
    findings.notes.append(f"{name}: Jira counts {listing.total:,}, the database {len(due):,}{excuse}.")
    if abs(listing.total - len(listing.ids)) > max(listing.total * _ESTIMATE_ERROR, len(listing.ids & edited), 1):
        findings.differences.append(f"{name}: Jira counts {listing.total:,} issues, yet lists {len(listing.ids):,}.")
    missing = listing.ids - held - edited
    if missing:
        findings.differences.append(f"{name} lacks {issues(missing)}, in scope in Jira and not edited since the sync.")
    if len(held) < len(rows):
        findings.differences.append(f"{name} holds {counted(len(rows) - len(held), 'issue')} twice.")
    on_both_sides = (listing.ids & held) - edited
    astray = (listing.unfinished ^ unfinished) & on_both_sides
    if astray:
        findings.differences.append(f"{name} has {issues(astray)} done on one side, and unfinished on the other.")
    gone = due - listing.ids - edited
    if gone:
        is_few = len(gone) <= max(_FEW_GONE, len(due) * _SHARE_GONE) or _SHIFTING_JQL.search(scope.jql or "")
        words = f"{name} holds {issues(gone)} no longer in scope in Jira: deleted, archived, hidden or moved away."
        if is_few:
            findings.notes.append(f"{words} The next reconciliation takes such issues out.")
        else:
            findings.differences.append(f"{words} That is too many to put down to everyday deletions.")
