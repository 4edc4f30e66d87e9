"""One extraction of one issue, and the rows it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tap_jira_flow.model import timestamps, values
from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.model.segments import Status, Timeline, Transition, build_timeline
from tap_jira_flow.model.values import label, part

COLUMNS = tuple(SCHEMAS["issues"])
JIRA_FIELDS = (
    *("summary", "issuetype", "project", "status", "priority", "assignee"),
    *("resolution", "created", "updated", "resolutiondate"),
)
_READERS: dict[str, Callable[[Any], Any]] = {
    "team": values.team,
    "sprint": values.latest_sprint,
    "story_points": values.story_points,
}

# For each optional column, the ids of the fields that may hold it. The first with a value wins.
FieldIds = Mapping[str, Sequence[str]]


@dataclass(slots=True)
class Issue:
    id: str
    key: str
    fields: dict[str, Any]
    created: datetime
    updated: datetime
    closed_at: datetime | None
    timeline: Timeline

    @classmethod
    def read(cls, id_: str, key: str, fields: dict[str, Any], transitions: Iterable[Transition]) -> Issue:
        created, resolved = timestamps.parse(fields.get("created")), fields.get("resolutiondate")
        status = fields.get("status")
        timeline = build_timeline(created, Status(label(part(status, "id")), label(status)), transitions)
        closed_at = timestamps.parse(resolved) if resolved else None
        return cls(id_, key, fields, created, timestamps.parse(fields.get("updated")), closed_at, timeline)

    @property
    def project_id(self) -> str | None:
        return label(part(self.fields.get("project"), "id"))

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

    def snapshot(self, run_id: str, extraction_id: str, field_ids: FieldIds) -> dict[str, Any]:
        get, timeline = self.fields.get, self.timeline
        status = get("status")
        row = {
            "id": self.id,
            "key": self.key,
            "project_id": self.project_id,
            "project_key": self.project_key,
            "summary": label(get("summary")),
            "issue_type": label(get("issuetype")),
            "status": label(status),
            "status_id": label(part(status, "id")),
            "status_category": label(part(part(status, "statusCategory"), "key")),
            "priority": label(get("priority")),
            "assignee": label(get("assignee")),
            "resolution": label(get("resolution")),
            "created": self.created,
            "updated": self.updated,
            "closed_at": self.closed_at,
            "run_id": run_id,
            "extraction_id": extraction_id,
            "segment_count": len(timeline.visits),
            "history_is_broken": timeline.is_broken,
            "history_is_mismatched": timeline.is_mismatched,
            "history_is_missing": self.history_is_missing,
            "history_precedes_creation": timeline.precedes_creation,
        }
        for column, candidates in field_ids.items():
            row[column], read = None, _READERS.get(column) or label
            for field_id in candidates:
                if row[column] is None and (value := get(field_id)) is not None:
                    row[column] = read(value)
        has_epic_name = bool(row.pop("epic_name", None))
        row["issue_level"] = values.issue_level(get("issuetype"), has_epic_name=has_epic_name)
        return row

    def segments(self, extraction_id: str) -> list[dict[str, Any]]:
        visits = self.timeline.visits
        return [
            {
                "issue_id": self.id,
                "issue_key": self.key,
                "segment_index": index,
                "status": status.name,
                "status_id": status.id,
                "entered_at": entered_at,
                "exited_at": visits[index + 1][1] if index + 1 < len(visits) else None,
                "extraction_id": extraction_id,
            }
            for index, (status, entered_at) in enumerate(visits)
        ]
