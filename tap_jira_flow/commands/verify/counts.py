"""Whether the database holds just the issues that Jira has in scope, project by project."""

from __future__ import annotations

import re
from itertools import pairwise

from tap_jira_flow.commands.verify import listings
from tap_jira_flow.commands.verify.findings import HOUR, Findings, issues
from tap_jira_flow.commands.verify.listings import Listing
from tap_jira_flow.commands.verify.live import Live
from tap_jira_flow.commands.verify.scope import Scope, in_projects
from tap_jira_flow.commands.verify.stored import Stored
from tap_jira_flow.wording.phrases import counted

# A function or a relative date, by which issues leave the scope with no edit.
_SHIFTING_JQL = re.compile(r"\(\s*\)|\b(?:start|end)Of\w+\(|[\s\"'=<>][-+]?\d+[mhdw]\b", re.IGNORECASE)
# Jira does not say when an issue was deleted or hidden, so this many may have gone since the last reconciliation.
_ALWAYS_FEW = 3
_FEW_AS_A_SHARE = 0.05
_FEW_AT_MOST = 100
_MOST_LOOKED_UP = 10_000
_COUNT_ERROR = 0.02  # Cloud's count is an estimate.
_PERIOD_EDGES_HOURS = [0, 1, 6, 24, 3 * 24, 7 * 24, 30 * 24, 90 * 24]
_ADVICE = (
    "Sync with reconcile_interval_hours set to 0, and transform. If that does not cure it, sync with --full-refresh. "
    "Other causes: settings or an account that differ from the sync's, or a stream map that filters issues."
)


class Counts:
    """Asks Jira when it is made."""

    def __init__(self, stored: Stored, live: Live, scope: Scope) -> None:
        self._stored = stored
        self._live = live
        self._scope = scope
        self._findings = Findings("Issues in each project", advice=_ADVICE)
        self._listings = listings.by_project(live, scope, stored.project_sizes)
        self._listings |= {id_: Listing(0, set(), set()) for id_ in scope.vanished_project_ids}
        self._elsewhere = listings.of_other_projects(live, scope) if scope.has_other_projects else None
        self.edited = self._edited_since_the_sync()  # Last, so that it takes in the edits made meanwhile.
        self.just_left: set[str] = set()  # Out of the scope since the last reconciliation. `compare` finds them.

    def compare(self) -> Findings:
        for project_id, listing in self._listings.items():
            self._compare_project(f"Project {project_id}", self._stored.issues_of(project_id), listing)
        if self._elsewhere and (self._elsewhere.ids or self._elsewhere.total):
            self._compare_project("Other projects", [], self._elsewhere)
        left_out = self._stored.project_sizes.keys() - self._listings.keys()
        if left_out:
            projects = counted(len(left_out), "stored project")
            self._findings.notes.append(f"Not compared: {projects} outside the settings' scope.")
        return self._findings

    def due_until(self, issue_id: str) -> int:
        """The time before which the database must know of every edit to the issue.

        A sync sees no edit to an issue outside its scope, where one that was edited since may have been at the time.
        """
        is_in_scope = any(issue_id in listing.ids for listing in self._listings.values())
        if is_in_scope and issue_id not in self.edited:
            return self._scope.synced_until
        return self._scope.reconciled_until

    def misdated(self) -> set[str]:
        """The issues whose stored `updated` lies in another period than Jira's. Lists of ids alone can tell that."""
        scope = self._scope
        if not scope.project_ids:
            return set()

        def listed(period: tuple[int, int]) -> set[str]:
            start, end = period
            return self._live.ids(in_projects(scope.project_ids), scope.jql, f"updated >= {start} AND updated < {end}")

        edges = sorted(scope.synced_until - hours * HOUR for hours in _PERIOD_EDGES_HOURS)
        periods = list(pairwise(edges))
        found: set[str] = set()
        for (start, end), ids in zip(periods, self._live.each(listed, periods), strict=True):
            found |= self._stored.updated_outside(ids, start, end)
        return found

    def _edited_since_the_sync(self) -> set[str]:
        scope = self._scope
        since = f"updated >= {scope.synced_until}"
        edited: set[str] = set()
        if scope.project_ids:  # Without `jql`, since an edit can take an issue out of it.
            edited |= self._live.ids(in_projects(scope.project_ids), since)
        if scope.has_other_projects:
            edited |= self._live.ids(scope.jql, since)
        return edited

    def _compare_project(self, name: str, rows: list[tuple[str, int, bool]], listing: Listing) -> None:
        differences = self._findings.differences
        held = {id_ for id_, _, _ in rows}
        unfinished = {id_ for id_, _, is_unfinished in rows if is_unfinished}
        in_period = {id_ for id_, updated, _ in rows if updated >= self._scope.start}
        if self._scope.takes_unfinished:
            in_period |= unfinished
        excused = len((listing.ids ^ in_period) & self.edited)
        excuse = f"; {excused:,} came or went by an edit since the sync" if excused else ""
        self._findings.notes.append(f"{name}: Jira counts {listing.total:,}, the database {len(in_period):,}{excuse}.")

        tolerance = max(listing.total * _COUNT_ERROR, len(listing.ids & self.edited), 1)
        if abs(listing.total - len(listing.ids)) > tolerance:
            differences.append(f"{name}: Jira counts {listing.total:,} issues, yet lists {len(listing.ids):,}.")
        missing = listing.ids - held - self.edited
        if missing:
            differences.append(f"{name} lacks {issues(missing)}, in scope in Jira and not edited since the sync.")
        if len(held) < len(rows):
            differences.append(f"{name} holds {counted(len(rows) - len(held), 'issue')} twice.")
        on_both_sides = (listing.ids & held) - self.edited
        disputed = (listing.unfinished ^ unfinished) & on_both_sides
        if disputed:
            differences.append(f"{name} has {issues(disputed)} done on one side, and unfinished on the other.")
        vanished = in_period - listing.ids - self.edited
        if vanished:
            stored_edits = {id_: updated for id_, updated, _ in rows if id_ in vanished}
            self._judge_vanished(name, stored_edits, len(in_period))

    def _judge_vanished(self, name: str, stored_edits: dict[str, int], project_size: int) -> None:
        """Where an edit took an issue out of the scope, Jira tells when it left."""
        findings = self._findings
        last_edits = self._live.last_edits(sorted(stored_edits)[:_MOST_LOOKED_UP])
        left_at = {id_: at for id_, at in last_edits.items() if id_ in stored_edits and at >= stored_edits[id_] + 1000}
        overdue = {id_ for id_, at in left_at.items() if at < self._scope.reconciled_until}
        if overdue:
            findings.differences.append(f"{name} holds {issues(overdue)} that left before the last reconciliation.")
        just_left = left_at.keys() - overdue
        if just_left:
            self.just_left |= just_left
            findings.notes.append(f"{name} holds {issues(just_left)} that left after the last reconciliation.")
        undated = stored_edits.keys() - left_at.keys()
        if not undated:
            return
        words = f"{name} holds {issues(undated)} no longer in scope in Jira: deleted, archived or hidden."
        few = max(_ALWAYS_FEW, min(project_size * _FEW_AS_A_SHARE, _FEW_AT_MOST))
        is_shifting = _SHIFTING_JQL.search(self._scope.jql or "")
        # Such a filter explains only the issues that Jira still shows.
        unexplained = undated - last_edits.keys() if is_shifting else undated
        if len(unexplained) <= few:
            findings.notes.append(f"{words} The next reconciliation takes such issues out.")
        else:
            findings.differences.append(f"{words} That is too many to put down to everyday deletions.")
