"""One extraction of one issue, and its rows in `issues` and `status_segments`."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tap_jira_flow.model import columns, estimates, timestamps, values
from tap_jira_flow.model.changes import COMPARISONS, Change, in_true_order, lead_to
from tap_jira_flow.model.columns import FieldIds
from tap_jira_flow.model.segments import Segment, Status, Timeline, Transition, build_timeline
from tap_jira_flow.model.values import first_filled, label, part


class Issue(Struct, gc=False):
    id: str
    key: str
    fields: dict[str, Any]
    created: datetime
    updated: datetime
    closed_at: datetime | None
    timeline: Timeline
    changes: list[Change]

    @classmethod
    def read(
        cls,
        id_: str,
        key: str,
        fields: dict[str, Any],
        transitions: Iterable[Transition],
        changes: Iterable[Change] = (),
    ) -> Issue:
        created = timestamps.parse(fields.get("created"))
        updated = timestamps.parse(fields.get("updated"))
        resolved = fields.get("resolutiondate")
        closed_at = timestamps.parse(resolved) if resolved else None
        status = fields.get("status")
        timeline = build_timeline(created, Status(values.id_of(status), label(status)), transitions)
        return cls(id_, key, fields, created, updated, closed_at, timeline, in_true_order(changes))

    @property
    def project_id(self) -> str | None:
        return values.id_of(self.fields.get("project"))

    @property
    def project_key(self) -> str:
        return label(part(self.fields.get("project"), "key")) or self.key.rpartition("-")[0]

    @property
    def history_is_missing(self) -> bool:
        return self.closed_at is not None and not self.timeline.has_history

    @property
    def is_doubtful(self) -> bool:
        """Whether the history looks wrong enough to be fetched again."""
        return self.timeline.is_broken or self.timeline.is_mismatched or self.history_is_missing

    def has_doubtful_changes(self, field_ids: FieldIds) -> bool:
        """Whether the changes to some field do not lead to its present value."""
        compared = {change.column for change in self.changes} & COMPARISONS.keys()
        changes = self.feeding_changes(field_ids) if compared else []
        for column in compared:
            if not lead_to(changes, column, self.value(columns.COLUMNS[column].field, field_ids)):
                return True
        return False

    def feeding_changes(self, field_ids: FieldIds) -> list[Change]:
        """Where several fields can feed a column, the changes to those that do not feed it here name no column."""
        if not self.changes:
            return []
        idle = set[str]()
        for field, candidates in field_ids.items():
            if len(candidates) > 1 and field not in estimates.COLUMNS:
                supplier = first_filled(self.fields, candidates)
                idle.update(id_ for id_ in candidates if supplier and id_ != supplier)
        changes = []
        for change in self.changes:
            if change.column in estimates.COLUMNS:
                changes.append(estimates.with_its_field(change, self.fields, self.points_field(field_ids), field_ids))
            else:
                changes.append(replace(change, column="") if change.field_id in idle else change)
        return changes

    def points_field(self, field_ids: FieldIds) -> str | None:
        return estimates.points_field(self.fields, self.changes, field_ids)

    def value(self, field: str, field_ids: FieldIds) -> Any:
        if field == "story_points":
            return self.fields.get(self.points_field(field_ids) or "")
        if field in field_ids:
            return self.fields.get(first_filled(self.fields, field_ids[field]) or "")
        return self.fields.get(field)

    def parent(self, field_ids: FieldIds) -> Any:
        """Data Center's Epic Link holds a key. Its Parent Link holds a key, or the parent under `data`."""
        if self.fields.get("parent"):
            return self.fields["parent"]
        for field in columns.PARENT_FIELDS:
            link = self.value(field, field_ids) if field_ids.get(field) else None
            if link and isinstance(link, str):
                return {"key": link}
            if link and part(link, "data"):
                return part(link, "data")
        return None

    def snapshot(self, run_id: str, extraction_id: str, field_ids: FieldIds) -> dict[str, Any]:
        """A column whose field was not fetched is null, as opposed to empty or false."""
        points_field = self.points_field(field_ids)
        found = self._fields_by_name(field_ids, points_field)
        timeline = self.timeline
        row = {
            "id": self.id,
            "key": self.key,
            "project_id": self.project_id,
            "project_key": self.project_key,
            "issue_level": values.issue_level(found.get("issuetype"), has_epic_name=bool(found.get("epic_name"))),
            "created": self.created,
            "updated": self.updated,
            "closed_at": self.closed_at,
            "story_points_field_id": points_field,
            "run_id": run_id,
            "extraction_id": extraction_id,
            "segment_count": len(timeline.visits),
            "history_is_broken": timeline.is_broken,
            "history_is_mismatched": timeline.is_mismatched,
            "history_is_missing": self.history_is_missing,
            "history_precedes_creation": timeline.precedes_creation,
        }
        for name, field, read, when_empty in columns.READERS:
            if field not in found:
                row[name] = None
            elif found[field] is None:
                row[name] = when_empty
            else:
                row[name] = read(found[field])
        return row

    def segments(self, extraction_id: str) -> list[Segment]:
        rows: list[Segment] = []
        for index, (status, entered_at) in enumerate(self.timeline.visits):
            if rows:
                rows[-1].exited_at = entered_at
            rows.append(Segment(self.id, self.key, index, status.name, status.id, entered_at, None, extraction_id))
        return rows

    def _fields_by_name(self, field_ids: FieldIds, points_field: str | None) -> dict[str, Any]:
        """The fields, with the custom ones also under the names that the columns know them by."""
        found = self.fields.copy()
        for field, candidates in field_ids.items():
            found[field] = found.get(candidates[0] if len(candidates) == 1 else first_filled(found, candidates) or "")
        found["story_points"] = self.fields.get(points_field or "")
        found["estimates"] = estimates.as_json(self.fields, field_ids.get("estimates", ()))
        found["parent"] = self.parent(field_ids)
        return found
