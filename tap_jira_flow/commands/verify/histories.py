"""Rebuilds the timelines of a sample of issues afresh, and holds the stored ones against them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from tap_jira_flow.commands.verify.answers import Entry, Issue, Item, epoch_ms
from tap_jira_flow.commands.verify.findings import ISSUE_ADVICE, Findings, when
from tap_jira_flow.commands.verify.live import Live
from tap_jira_flow.commands.verify.stored import FieldChange, Snapshot, Stored, Visit
from tap_jira_flow.wording.phrases import counted

_SECOND = 1000  # Data Center's search may give an issue's times in whole seconds.
_SYSTEM_FIELDS = {"resolution", "assignee"}
_CUSTOM_FIELDS = {
    "sprint": {"sprint"},
    "flagged": {"flagged"},
    "story_points": {"story points", "story point estimate"},
}


class _Pair(NamedTuple):
    """One issue on both sides."""

    row: Snapshot
    visits: list[Visit]
    changes: list[FieldChange] | None
    issue: Issue
    known_until: float  # What Jira dates later is an edit since the sync.


def compare(stored: Stored, live: Live, issues: Mapping[str, Issue], due_until: Mapping[str, int]) -> Findings:
    """`due_until` has each sampled issue, with the time before which the database must know of any edit to it."""
    findings = Findings("Histories", advice=ISSUE_ADVICE)
    ids = [id_ for id_ in due_until if id_ in issues]
    rows = stored.snapshots(ids)
    visits = stored.visits(ids)
    changes = stored.field_changes(ids)
    tracked = _tracked_fields(live)
    pairs = []
    for id_ in ids:
        row = rows[id_][0]
        is_edited = epoch_ms(issues[id_].fields.updated) >= due_until[id_]
        known_until = max(row.updated, due_until[id_]) if is_edited else math.inf
        pair = _Pair(row, visits[id_], changes.get(id_), issues[id_], known_until)
        pairs.append(pair)
        difference = next(_differences(pair, tracked), None)
        if difference:
            findings.differences.append(f"Issue {id_}: {difference}.")
    findings.notes += _summary(pairs, len(due_until))
    if due_until and not pairs:
        findings.differences.append("Jira shows none of the sampled issues. Is it the site and account of the sync?")
    return findings


def _summary(pairs: list[_Pair], sampled: int) -> Iterator[str]:
    visits = counted(sum(len(pair.visits) for pair in pairs), "visit")
    changes = counted(sum(len(pair.changes or ()) for pair in pairs), "field change")
    yield f"Compared {counted(len(pairs), 'issue')}, the oldest among them, with {visits} and {changes}."
    edited = sum(epoch_ms(pair.issue.fields.updated) > pair.known_until for pair in pairs)
    if edited:
        yield f"Edited since the sync, and compared up to it: {edited:,}."
    if len(pairs) < sampled:
        yield f"Gone from Jira, and not compared: {sampled - len(pairs):,}."


def _differences(pair: _Pair, tracked: set[str]) -> Iterator[str]:
    """The most telling comes first."""
    fields = pair.issue.fields
    updated = epoch_ms(fields.updated)
    entries = sorted(pair.issue.entries, key=_place_in_history)
    if pair.row.updated >= updated + _SECOND:
        yield f"stored as updated {when(pair.row.updated)}, later than Jira's {when(updated)}, as after a restore"
    if pair.row.updated + _SECOND <= updated < pair.known_until:
        yield f"the sync missed an edit of {when(updated)}, and holds the issue as of {when(pair.row.updated)}"
    if not _is_same_time(pair.row.created, epoch_ms(fields.created)):
        yield f"stored as created {when(pair.row.created)}, and in Jira {when(epoch_ms(fields.created))}"
    if len(entries) < pair.issue.changelog.total:
        yield f"Jira gives only {len(entries):,} of its {pair.issue.changelog.total:,} history entries"
    yield from _visit_differences(pair, entries)
    if pair.changes is not None:
        yield from _change_differences(pair, pair.changes, entries, tracked)
    last_change = max([updated, *(epoch_ms(entry.created) for entry in entries)])
    if last_change <= pair.known_until:
        yield from _field_differences(pair)


def _field_differences(pair: _Pair) -> Iterator[str]:
    row = pair.row
    fields = pair.issue.fields
    closed_at = epoch_ms(fields.resolutiondate) if fields.resolutiondate else None
    if not _is_same_time(row.closed_at, closed_at):
        yield f"stored as resolved {when(row.closed_at)}, and in Jira {when(closed_at)}"
    if row.status_id != fields.status.id:
        yield f"stored in {_status(row.status_id)}, and in Jira in {_status(fields.status.id)}"
    if fields.project and row.project_id != fields.project.id:
        yield f"stored in project {row.project_id}, and in Jira in project {fields.project.id}"


def _visit_differences(pair: _Pair, entries: list[Entry]) -> Iterator[str]:
    expected = _visits(pair.issue, entries, pair.row.created or 0)
    # The sync may have seen some of the latest changes, so only those that it lacks are excused.
    while len(expected) > max(len(pair.visits), 1) and (expected[-1].entered_at or 0) > pair.known_until:
        expected.pop()
        expected[-1] = expected[-1]._replace(exited_at=None)
    for index, (ours, theirs) in enumerate(zip_longest(pair.visits, expected)):
        if ours != theirs:
            counts = f"{len(pair.visits):,} stored, {len(expected):,} in Jira"
            yield f"visit {index + 1} ({counts}) is stored as {_visit(ours)}, and is in Jira {_visit(theirs)}"


def _visits(issue: Issue, entries: list[Entry], created: int) -> list[Visit]:
    moves = [(entry, item) for entry in entries for item in entry.items or () if _is_status(item)]
    if not moves:
        return [Visit(issue.fields.status.id, created, None)]
    _, first_move = moves[0]
    open_id = first_move.from_id
    open_name = first_move.from_string
    visits = [Visit(str(open_id) if open_id else open_name, created, None)]
    for entry, item in moves:
        is_same_status = str(item.to) == str(open_id) if item.to else item.to_string == open_name
        if is_same_status:
            continue
        open_id = item.to
        open_name = item.to_string
        moved_at = max(epoch_ms(entry.created), created)
        visits[-1] = visits[-1]._replace(exited_at=moved_at)
        visits.append(Visit(str(open_id) if open_id else open_name, moved_at, None))
    return visits


def _change_differences(
    pair: _Pair, changes: list[FieldChange], entries: list[Entry], tracked: set[str]
) -> Iterator[str]:
    by_id = {str(entry.id): entry for entry in entries if entry.id}
    stored = Counter(change.history_id for change in changes)
    for id_, entry in by_id.items():
        due = sum(_field_of(item) in tracked for item in entry.items or ())
        held = stored[id_]
        changed_at = epoch_ms(entry.created)
        if held < due and changed_at <= pair.known_until:
            yield f"field_changes has {held} of the {due} changes in history entry {id_}, of {when(changed_at)}"
    if len(by_id) < len(entries):  # A stored change may belong to an entry that has no id.
        return
    for change in changes:
        if not _is_in(change, by_id.get(change.history_id), pair.row.created or 0):
            yield f"field_changes has a change in history entry {change.history_id} that Jira's history does not"


def _is_in(change: FieldChange, entry: Entry | None, created: int) -> bool:
    """Only values that name nobody are compared, since a stream map may mask the others."""
    if not entry or max(change.changed_at, created) != max(epoch_ms(entry.created), created):
        return False
    if change.column == "story_points":
        return any((item.to_string or None) == (change.to_text or None) for item in entry.items or ())
    if change.column in {"sprint", "is_flagged", "resolution"}:
        return any(str(item.to or "") == (change.to_id or "") for item in entry.items or ())
    return True


def _tracked_fields(live: Live) -> set[str]:
    """The ids and, for items without one, the names of the fields whose changes every sync keeps."""
    tracked = _SYSTEM_FIELDS | {f"jira {name}" for name in _SYSTEM_FIELDS}
    for field, names in _CUSTOM_FIELDS.items():
        tracked.update(live.field_ids[field])
        if live.field_ids[field] and not live.is_overridden(field):
            tracked.update(f"custom {name}" for name in names)
    return tracked


def _field_of(item: Item) -> str:
    if item.field_id:
        return str(item.field_id)
    kind = "custom" if item.fieldtype == "custom" else "jira"
    return f"{kind} {str(item.name).lower()}"


def _is_status(item: Item) -> bool:
    return _field_of(item) in {"status", "jira status"}


def _is_same_time(stored: int | None, in_jira: int | None) -> bool:
    if in_jira is None:
        return stored is None
    return stored in {in_jira, in_jira - in_jira % _SECOND}


def _visit(visit: Visit | None) -> str:
    if not visit:
        return "absent"
    end = f"to {when(visit.exited_at)}" if visit.exited_at else "on"
    return f"{_status(visit.status)} from {when(visit.entered_at)} {end}"


def _status(id_or_name: str | None) -> str:
    return f"status {id_or_name}" if str(id_or_name).isdecimal() else "a status with no id"


def _place_in_history(entry: Entry) -> tuple[int, int]:
    number = str(entry.id)
    return epoch_ms(entry.created), int(number) if number.isdecimal() else 0
