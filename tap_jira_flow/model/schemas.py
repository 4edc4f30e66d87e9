"""The columns of every stream, as JSON Schema properties. `docs/data.md` says what they mean."""

from __future__ import annotations

from typing import Any

TEXT = {"type": ["string", "null"]}
TIME = {"type": ["string", "null"], "format": "date-time"}
INTEGER = {"type": ["integer", "null"]}
NUMBER = {"type": ["number", "null"]}
BOOLEAN = {"type": ["boolean", "null"]}


def _columns(kind: dict[str, Any], names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), kind)


_EVENT_TAGS = _columns(TEXT, "jira_id jira_key jira_status jira_priority assignee reporter created updated")

SCHEMAS: dict[str, dict[str, Any]] = {
    "issues": {
        **_columns(TEXT, "id key project_id project_key summary issue_type status status_id status_category"),
        **_columns(TEXT, "priority assignee resolution issue_level"),
        **_columns(TIME, "created updated closed_at"),
        **_columns(TEXT, "team sprint"),
        "story_points": NUMBER,
        **_columns(TEXT, "run_id extraction_id"),
        "segment_count": INTEGER,
        **_columns(BOOLEAN, "history_is_broken history_is_mismatched history_is_missing history_precedes_creation"),
    },
    "status_segments": {
        **_columns(TEXT, "issue_id issue_key"),
        "segment_index": INTEGER,
        **_columns(TEXT, "status status_id"),
        **_columns(TIME, "entered_at exited_at"),
        "extraction_id": TEXT,
    },
    "statuses": _columns(TEXT, "id name untranslated_name category run_id"),
    "runs": {
        **_columns(TEXT, "run_id site project_ids jql"),
        **_columns(TIME, "started_at dropped_before zone_probe"),
        **_columns(BOOLEAN, "is_finished is_established"),
        "listing_pages": INTEGER,
    },
    "periods": {
        **_columns(TEXT, "period_id run_id project_ids jql"),
        **_columns(TIME, "updated_from updated_to"),
        "is_backfill": BOOLEAN,
    },
    "listings": {"run_id": TEXT, "page": INTEGER, "issue_ids": TEXT},
    "raw_events": {
        "schema_version": TEXT,
        "timestamp": TIME,
        **_columns(TEXT, "source type environment severity message summary"),
        "tags": {"type": ["object", "null"], "properties": _EVENT_TAGS},
        "dedup_key": TEXT,
    },
}
