"""The rows of a batch of issues, for each stream that is made from them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from tap_jira_flow.model import extras, parts
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.parts import Row
from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.model.steps import Extraction, Issues
from tap_jira_flow.model.timestamps import epoch_ms
from tap_jira_flow.sync.masking import Masks

_HISTORY_FLAGS = [name for name in SCHEMAS["issues"] if name.startswith("history_")]
# Columns that would give away a masked one, unless they are masked in their own way.
_GIVEN_AWAY_BY = {
    "assignee": "assignee_id",
    "summary": "parent_summary",
    "issue_type": "issue_type_id",
    "priority": "priority_id",
    "resolution": "resolution_id",
    "team": "team_id",
    "components": "component_ids",
    "story_points": "estimates",
}
# The measures join by these ids, so masking the name alone leaves them.
_JOINED_BY = {
    "status": "status_id",
    "project_key": "project_id",
    "sprint": "sprint_ids",
    "fix_versions": "fix_version_ids",
    "parent_key": "parent_id",
}
_LINKS = "issue_links"  # They feed no column of `issues`, and are masked as if they did.
_FROM_FIELDS = {"issue_links": parts.links, "comments": parts.comments, "worklogs": parts.worklogs}


def issue_rows(step: Issues, extra_columns: Sequence[str], masked: Collection[str]) -> list[Row]:
    extraction = step.extraction
    blank = [other for column, other in _GIVEN_AWAY_BY.items() if column in masked and other not in masked]
    if not extraction.has_history:
        blank += _HISTORY_FLAGS
    rows = []
    for issue in step.issues:
        row = issue.snapshot(extraction.run_id, extraction.id, extraction.field_ids)
        for column in extra_columns:
            row[column] = extras.extra_value(issue, column, extraction.field_ids)
        for column in blank:
            row[column] = None
        rows.append(row)
    return rows


def part_rows(stream: str, issues: Sequence[Issue], extraction: Extraction, masks: Masks) -> list[Any] | None:
    """None if the extraction, which may be an old one from the archive, did not fetch what the stream needs."""
    if stream == "status_segments":
        return [row for issue in issues for row in issue.segments(extraction.id)] if extraction.has_history else None
    if stream == "field_changes":
        if not extraction.tracking:
            return None
        rows = [row for issue in issues for row in parts.field_changes(issue, extraction.id, extraction.field_ids)]
        masked = {*masks.columns["issues"], *([_LINKS] if masks.hides_link_changes else [])}
        if masked:  # A row names no column where another field feeds it, yet its values are of the same sort.
            for row, change in zip(rows, (change for issue in issues for change in issue.changes), strict=True):
                _hide_values(row, row.column_name or change.column, masked)
                if change.is_link:
                    _hide_values(row, _LINKS, masked)
        return rows
    if not any(parts.FIELDS[stream] in issue.fields for issue in issues):
        return None
    return [row for issue in issues for row in _FROM_FIELDS[stream](issue, extraction.id)]


def version(issue: Issue) -> str:
    """As a receipt names it. Whole seconds, since that is all that Data Center's search gives."""
    return f"{issue.id}:{epoch_ms(issue.updated) // 1000}"


def _hide_values(change: parts.FieldChange, column: str, masked: Collection[str]) -> None:
    """The history of a masked column must not show what the column hides. On Data Center an id can be an email."""
    if column == "estimates" and "story_points" in masked:
        column = "story_points"
    if column in masked:
        change.from_text = None
        change.to_text = None
        change.from_number = None
        change.to_number = None
    if _JOINED_BY.get(column, column) in masked:
        change.from_id = None
        change.to_id = None
