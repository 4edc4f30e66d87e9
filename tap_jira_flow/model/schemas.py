"""The columns of every stream, as JSON Schema properties. `docs/streams.md` says what they mean."""

from __future__ import annotations

from typing import Any

TEXT = {"type": ["string", "null"]}
TIME = {"type": ["string", "null"], "format": "date-time"}
INTEGER = {"type": ["integer", "null"]}
NUMBER = {"type": ["number", "null"]}
BOOLEAN = {"type": ["boolean", "null"]}
TEXT_LIST = {"type": ["array", "null"], "items": {"type": "string"}}


def _columns(kind: dict[str, Any], names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), kind)


_EVENT_TAGS = _columns(TEXT, "jira_id jira_key jira_status jira_priority assignee reporter created updated")

# The streams that are parts of an issue, each with the column of `issues` that counts its rows.
PART_COUNTS = {
    "status_segments": "segment_count",
    "field_changes": "field_change_count",
    "issue_links": "link_count",
    "comments": "comment_count",
    "worklogs": "worklog_count",
}
LOOKUP_STREAMS = (
    *("statuses", "projects", "versions", "components", "boards", "board_columns", "sprints", "users"),
    *("names", "related_issues"),
)
# Each says which rows of those before it were written.
BOOKKEEPING_STREAMS = ("listings", "periods", "receipts", "runs")
# Discovered only when `extra_streams` names them.
EXTRA_STREAMS = ("worklogs", "comments", "users", "components")

SCHEMAS: dict[str, dict[str, Any]] = {
    "issues": {
        **_columns(TEXT, "id key project_id project_key summary issue_type status status_id status_category"),
        **_columns(TEXT, "priority assignee assignee_id resolution issue_level"),
        **_columns(TEXT, "issue_type_id priority_id resolution_id team_id"),
        **_columns(TIME, "created updated closed_at"),
        **_columns(TEXT, "due_date team sprint parent_id parent_key parent_summary"),
        "story_points": NUMBER,
        **_columns(TEXT, "story_points_field_id estimates"),
        "is_flagged": BOOLEAN,
        **_columns(TEXT_LIST, "labels components component_ids fix_versions fix_version_ids sprint_ids"),
        **_columns(TEXT, "run_id extraction_id masking"),
        **dict.fromkeys(PART_COUNTS.values(), INTEGER),
        "has_cut_list": BOOLEAN,
        **_columns(BOOLEAN, "history_is_broken history_is_mismatched history_is_missing history_precedes_creation"),
    },
    "status_segments": {
        **_columns(TEXT, "issue_id issue_key"),
        "segment_index": INTEGER,
        **_columns(TEXT, "status status_id"),
        **_columns(TIME, "entered_at exited_at"),
        "extraction_id": TEXT,
    },
    "field_changes": {
        **_columns(TEXT, "issue_id history_id"),
        **_columns(INTEGER, "position change_index"),
        "changed_at": TIME,
        **_columns(TEXT, "field field_id column_name from_id from_text to_id to_text"),
        **_columns(NUMBER, "from_number to_number"),
        "extraction_id": TEXT,
    },
    "issue_links": {
        **_columns(TEXT, "issue_id link_id direction link_type description"),
        **_columns(TEXT, "other_issue_id other_issue_key other_status_category"),
        "linked_at": TIME,
        "extraction_id": TEXT,
    },
    "comments": {
        **_columns(TEXT, "issue_id id author_id author body restricted_to"),
        **_columns(TIME, "created updated"),
        "extraction_id": TEXT,
    },
    "worklogs": {
        **_columns(TEXT, "issue_id id author_id author comment"),
        "time_spent_seconds": INTEGER,
        **_columns(TIME, "started_at created updated"),
        "extraction_id": TEXT,
    },
    "statuses": _columns(TEXT, "id name untranslated_name category run_id extraction_id"),
    "projects": _columns(TEXT, "id key name extraction_id"),
    "versions": {
        **_columns(TEXT, "id project_id name description start_date release_date"),
        **_columns(BOOLEAN, "is_released is_archived"),
        "extraction_id": TEXT,
    },
    "components": _columns(TEXT, "id project_id name description extraction_id"),
    "boards": _columns(TEXT, "id name type extraction_id"),
    "board_columns": {
        **_columns(TEXT, "id board_id"),
        "column_index": INTEGER,
        **_columns(TEXT, "name status_id estimate_unit estimate_field_id extraction_id"),
    },
    "sprints": {
        **_columns(TEXT, "id name state board_id goal"),
        **_columns(TIME, "started_at planned_end_at completed_at"),
        "extraction_id": TEXT,
    },
    "users": {
        **_columns(TEXT, "id name email account_type time_zone"),
        "is_active": BOOLEAN,
        "extraction_id": TEXT,
    },
    "names": _columns(TEXT, "id kind named_id name extraction_id"),
    "related_issues": {
        **_columns(TEXT, "id key project_key summary status_category due_date team"),
        **_columns(TIME, "created closed_at"),
        "extraction_id": TEXT,
    },
    "listings": {"run_id": TEXT, "page": INTEGER, **_columns(TEXT, "issue_ids issue_keys")},
    "periods": {
        **_columns(TEXT, "period_id run_id project_ids jql"),
        **_columns(TIME, "updated_from updated_to"),
        "is_backfill": BOOLEAN,
    },
    "receipts": {
        **_columns(TEXT, "extraction_id run_id"),
        "number": INTEGER,
        **_columns(TEXT, "stream written withheld"),
        "is_whole_table": BOOLEAN,
    },
    "runs": {
        **_columns(TEXT, "run_id site mode chain_id continues_run_id"),
        **_columns(INTEGER, "continues_receipts receipt_count"),
        **_columns(TEXT, "project_ids jql jql_date_field start_date streams masking field_types"),
        **_columns(TIME, "started_at finished_at scope_from read_from dropped_before zone_probe"),
        **_columns(BOOLEAN, "is_finished is_established jql_has_end"),
        **_columns(TEXT, "reconciled_run_id listing_run_id unread_issue_ids unread_project_keys"),
        "listing_pages": INTEGER,
    },
    "raw_events": {
        "schema_version": TEXT,
        "timestamp": TIME,
        **_columns(TEXT, "source type environment severity message summary"),
        "tags": {"type": ["object", "null"], "properties": _EVENT_TAGS},
        "dedup_key": TEXT,
    },
}

# Any other stream is keyed by `id`.
_KEYS = {
    "status_segments": ("issue_id", "segment_index"),
    "field_changes": ("issue_id", "history_id", "position"),
    "issue_links": ("issue_id", "link_id", "direction"),
    "comments": ("issue_id", "id"),
    "worklogs": ("issue_id", "id"),
    "listings": ("run_id", "page"),
    "periods": ("period_id",),
    "receipts": ("extraction_id",),
    "runs": ("run_id",),
    "raw_events": ("dedup_key",),
}

_BOOKKEEPING_COLUMNS = {"run_id", "extraction_id", "masking", "change_index", *PART_COUNTS.values()}


def key_of(stream: str) -> tuple[str, ...]:
    return _KEYS.get(stream, ("id",))


def bookkeeping_columns(stream: str) -> list[str]:
    """The columns without which the transform cannot tell which rows are live and whole."""
    if stream in BOOKKEEPING_STREAMS:
        return list(SCHEMAS[stream])
    key = () if stream == "users" else key_of(stream)  # A person's id can be an email, which must be maskable.
    return [name for name in SCHEMAS[stream] if name in _BOOKKEEPING_COLUMNS or name in key]
