"""Rebuilds the timelines of a sample of issues afresh, and holds the stored ones against them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from dateutil.parser import isoparse

from tap_jira_flow.errors import FlowError
from tap_jira_flow.verify.findings import Findings, counted, when
from tap_jira_flow.verify.live import Entry, Issue, Item, Live
from tap_jira_flow.verify.stored import FieldChange, Snapshot, Stored, Visit

_SECOND = 1000  # Data Center's search may give an issue's times in whole seconds.
_SYSTEM_FIELDS = {"resolution", "assignee"}
_CUSTOM_FIELDS = {
    "sprint": {"sprint"},
    "flagged": {"flagged"},
    "story_points": {"story points", "story point estimate"},
}
_ADVICE = (
    "Sync with --full-refresh, and transform. If a difference stays, please report it with this output. "
    "An issue's key is in jira_issues, under its id."
)


class _Pair(NamedTuple):
    """One issue on both sides."""

    row: Snapshot
    visits: list[Visit]
    changes: list[FieldChange] | None
    issue: Issue
    known_until: float  # What Jira dates later is an edit since the sync.


def compare(stored: Stored, live: Live, ids: Sequence[str], settled_before: int) -> Findings:
    findings = Findings("Histories", advice=_ADVICE)
    rows, visits, changes = stored.snapshots(ids), stored.visits(ids), stored.field_changes(ids)
    tracked = _tracked_fields(live)
    pairs = []
    for id_, issue in zip(ids, live.each(live.issue, ids), strict=True):
        if issue:
            row = rows[id_][0]
            is_edited = _ms(issue.fields.updated) >= settled_before
            known_until = max(row.updated, settled_before) if is_edited else float("inf")
            pairs.append(_Pair(row, visits[id_], changes.get(id_), issue, known_until))
            difference = next(_differences(pairs[-1], tracked), None)
            if difference:
                findings.differences.append(f"Issue {id_}: {difference}.")
    findings.notes += _summary(pairs, len(ids))
    if ids and not pairs:
        findings.differences.append("Jira shows none of the sampled issues. Is it the site and account of the sync?")
    return findings


def _summary(pairs: list[_Pair], sampled: int) -> Iterator[str]:
    visits = counted(sum(len(pair.visits) for pair in pairs), "visit")
    changes = counted(sum(len(pair.changes or ()) for pair in pairs), "field change")
    yield f"Compared {counted(len(pairs), 'issue')}, the oldest among them, with {visits} and {changes}."
    edited = sum(_ms(pair.issue.fields.updated) > pair.known_until for pair in pairs)
    if edited:
        yield f"Edited since the sync, and compared up to it: {edited:,}."
    if len(pairs) < sampled:
        yield f"Gone from Jira, and not compared: {sampled - len(pairs):,}."


def _differences(pair: _Pair, tracked: set[str]) -> Iterator[str]:
    """The most telling comes first."""
    fields = pair.issue.fields
    updated = _ms(fields.updated)
    entries = sorted(pair.issue.changelog.histories or (), key=lambda entry: (_ms(entry.created), _number(entry.id)))
    if pair.row.updated >= updated + _SECOND:
        yield f"stored as updated {when(pair.row.updated)}, later than Jira's {when(updated)}, as after a restore"
    if pair.row.updated + _SECOND <= updated < pair.known_until:
        yield f"the sync missed an edit of {when(updated)}, and holds the issue as of {when(pair.row.updated)}"
    if not _is_same_time(pair.row.created, _ms(fields.created)):
        yield f"stored as created {when(pair.row.created)}, and in Jira {when(_ms(fields.created))}"
    if len(entries) < pair.issue.changelog.total:
        yield f"Jira gives only {len(entries):,} of its {pair.issue.changelog.total:,} history entries"
    yield from _visit_differences(pair, entries)
    if pair.changes is not None:
        yield from _change_differences(pair, pair.changes, entries, tracked)
    if updated <= pair.known_until and not any(_ms(entry.created) > pair.known_until for entry in entries):
        yield from _field_differences(pair)


def _field_differences(pair: _Pair) -> Iterator[str]:
    row, fields = pair.row, pair.issue.fields
    closed_at = _ms(fields.resolutiondate) if fields.resolutiondate else None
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
    arrivals = [(created, moves[0][1].from_id, moves[0][1].from_string)]
    for entry, item in moves:
        _, open_id, open_name = arrivals[-1]
        stays = str(item.to) == str(open_id) if item.to else item.to_string == open_name
        if not stays:
            arrivals.append((max(_ms(entry.created), created), item.to, item.to_string))
    exits = [*(at for at, _, _ in arrivals[1:]), None]
    return [Visit(str(id_) if id_ else name, at, end) for (at, id_, name), end in zip(arrivals, exits, strict=True)]


def _change_differences(
    pair: _Pair, changes: list[FieldChange], entries: list[Entry], tracked: set[str]
) -> Iterator[str]:
    by_id = {str(entry.id): entry for entry in entries if entry.id}
    stored = Counter(change.history_id for change in changes)
    for id_, entry in by_id.items():
        due = sum(_field_of(item) in tracked for item in entry.items or ())
        held = stored[id_]
        if held < due and _ms(entry.created) <= pair.known_until:
            yield f"field_changes has {held} of the {due} changes in history entry {id_}, of {when(_ms(entry.created))}"
    for change in changes if len(by_id) == len(entries) else ():
        if not _is_in(change, by_id.get(change.history_id), pair.row.created or 0):
            yield f"field_changes has a change in history entry {change.history_id} that Jira's history does not"


def _is_in(change: FieldChange, entry: Entry | None, created: int) -> bool:
    """Only values that name nobody are compared, since a stream map may mask the others."""
    if not entry or max(change.changed_at, created) != max(_ms(entry.created), created):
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
    return str(item.field_id or f"{'custom' if item.fieldtype == 'custom' else 'jira'} {str(item.name).lower()}")


def _is_status(item: Item) -> bool:
    return _field_of(item) in {"status", "jira status"}


def _is_same_time(stored: int | None, in_jira: int | None) -> bool:
    return stored in {in_jira, in_jira and in_jira - in_jira % _SECOND}


def _visit(visit: Visit | None) -> str:
    if not visit:
        return "absent"
    end = f"to {when(visit.exited_at)}" if visit.exited_at else "on"
    return f"{_status(visit.status)} from {when(visit.entered_at)} {end}"


def _status(id_or_name: str | None) -> str:
    return f"status {id_or_name}" if str(id_or_name).isdecimal() else "a status with no id"


def _number(id_: Any) -> int:
    return int(id_) if str(id_).isdecimal() else 0


def _ms(time: str | int) -> int:
    try:
        return time if isinstance(time, int) else round(isoparse(time).timestamp() * 1000)
    except (ValueError, OverflowError):
        raise FlowError("Jira gives an issue a date that cannot be read.") from None
