"""Finds the issues that need their whole histories on Cloud, where no filter finds a change of parent or link."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Iterable

from tap_jira_flow.jira import wire
from tap_jira_flow.jira.bulk_changelog import Pages
from tap_jira_flow.model import epics
from tap_jira_flow.model.columns import FieldIds

_LATEST_FINISHED = 50


def needing_whole_histories(issues: Collection[wire.RawIssue], field_ids: FieldIds) -> list[str]:
    linked = {issue.id for issue in issues if issue.fields.get("issuelinks")}
    return sorted(linked | _needing_parent_changes(issues, field_ids))


def filter_pays(filtered: Pages, some_whole: Pages) -> bool:
    """Whether the two readings have fewer entries than whole histories of all would, going by those read twice."""
    filtered_counts = _entry_counts(filtered)
    whole_counts = _entry_counts(some_whole)
    growth = whole_counts.total() / max(sum(filtered_counts[id_] for id_ in whole_counts), 1)
    return filtered_counts.total() + whole_counts.total() < filtered_counts.total() * growth


def _entry_counts(pages: Pages) -> Counter[str | int]:
    counts = Counter[str | int]()
    for page in pages:
        for log in page.value.issue_change_logs:
            counts[log.issue_id] += len(log.change_histories or ())
    return counts


def _needing_parent_changes(issues: Collection[wire.RawIssue], field_ids: FieldIds) -> set[str]:
    """Where epics are in use: the open ones, the issues that are in one, and the likeliest to have left one."""
    children = [issue for issue in issues if issue.fields.get("parent")]
    members = {issue.id for issue in children if epics.level_of(issue.fields, field_ids) == "standard"}
    open_epics = {issue.id for issue in issues if epics.is_open_epic(issue.fields, field_ids)}
    if not members and not open_epics:
        return set()
    standard = [issue for issue in issues if epics.level_of(issue.fields, field_ids) == "standard"]
    unfinished = {issue.id for issue in standard if not epics.is_done(issue.fields)}
    others = [issue for issue in standard if issue.id not in members and issue.id not in unfinished]
    latest = sorted(others, key=lambda issue: str(issue.fields.get("updated")))[-_LATEST_FINISHED:]
    return open_epics | members | unfinished | {issue.id for issue in latest}


class FormerMembers:
    """An epic's own history names the issues that have left it. Those may have been read earlier, with the filter."""

    def __init__(self) -> None:
        self._filtered_ids = array("q")  # A set of a million would take ten times the memory.
        self._left_ids = set[str]()

    def note_filtered(self, ids: Iterable[str]) -> None:
        self._filtered_ids.extend(list(map(int, ids)))

    def note_histories(self, pages: Pages, issues: Collection[wire.RawIssue], field_ids: FieldIds) -> None:
        epic_ids = {issue.id for issue in issues if epics.is_open_epic(issue.fields, field_ids)}
        logs = [log for page in pages for log in page.value.issue_change_logs if log.issue_id in epic_ids]
        items = [item for log in logs for history in log.change_histories or () for item in history.items or ()]
        self._left_ids.update(str(item.source_id) for item in items if item.name == "Epic Child")

    def take(self) -> list[str]:
        """Those that lack their changes of parent."""
        ids = [id_ for id_ in map(str, self._filtered_ids) if id_ in self._left_ids] if self._left_ids else []
        del self._filtered_ids[:]
        self._left_ids.clear()
        return ids
