"""The rows that an issue gives to its other child streams, and the people that it names."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from tap_jira_flow.model import estimates, values
from tap_jira_flow.model.changes import Change
from tap_jira_flow.model.columns import TIME_FIELDS, FieldIds
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.link_dates import End, link_dates
from tap_jira_flow.model.text import plain_text
from tap_jira_flow.model.values import as_list, instant, label, part

Row = dict[str, Any]

# The field that each stream needs.
FIELDS = {"issue_links": "issuelinks", "comments": "comment", "worklogs": "worklog", "users": "reporter"}
# Jira embeds only the first page of these fields. Each has its list under this name.
PAGED_FIELDS = {"comment": "comments", "worklog": "worklogs"}


class FieldChange(Struct, gc=False):
    """A row of `field_changes`."""

    issue_id: str
    history_id: str
    position: int
    change_index: int
    changed_at: datetime
    field: str | None
    field_id: str | None
    column_name: str | None
    from_id: str | None
    from_text: str | None
    to_id: str | None
    to_text: str | None
    from_number: float | None
    to_number: float | None
    extraction_id: str


def field_changes(issue: Issue, extraction_id: str, field_ids: FieldIds) -> list[FieldChange]:
    rows = []
    for index, change in enumerate(issue.feeding_changes(field_ids)):
        row = FieldChange(
            issue.id,
            change.history_id,
            change.position,
            index,
            change.at,
            change.field,
            change.field_id,
            change.column or None,
            change.from_id,
            change.from_text,
            change.to_id,
            change.to_text,
            _number(change, change.from_id, change.from_text),
            _number(change, change.to_id, change.to_text),
            extraction_id,
        )
        rows.append(row)
    return rows


def links(issue: Issue, extraction_id: str) -> list[Row]:
    rows = {}
    for link, direction, other in link_ends(issue.fields.get("issuelinks")):
        kind = link.get("type")
        link_id = values.id_of(link) or f"{values.id_of(kind)}-{values.id_of(other)}"
        rows[link_id, direction] = {
            "issue_id": issue.id,
            "link_id": link_id,
            "direction": direction,
            "link_type": label(kind),
            "description": label(part(kind, direction)),
            "other_issue_id": values.id_of(other),
            "other_issue_key": label(part(other, "key")),
            "other_status_category": values.status_category(part(part(other, "fields"), "status")),
            "extraction_id": extraction_id,
        }
    if not rows:
        return []
    oldest_first = sorted(rows, key=lambda link: (len(link[0]), link))  # By id, as a number.
    ends = {link: End(rows[link]["other_issue_key"] or "", rows[link]["description"] or "") for link in oldest_first}
    dates = link_dates(ends, issue.changes)
    return [row | {"linked_at": dates.get(link)} for link, row in rows.items()]


def linked(issue: Issue) -> list[Any]:
    """The issues at the other ends of its links."""
    return [other for _, _, other in link_ends(issue.fields.get("issuelinks"))]


def comments(issue: Issue, extraction_id: str) -> list[Row]:
    return [
        _entry_row(issue, comment, extraction_id)
        | {"body": plain_text(comment.get("body")), "restricted_to": _audience(comment)}
        for comment in entries(issue.fields, "comment")
    ]


def worklogs(issue: Issue, extraction_id: str) -> list[Row]:
    rows = []
    for worklog in entries(issue.fields, "worklog"):
        seconds = values.numeric_id(worklog.get("timeSpentSeconds"))
        row = _entry_row(issue, worklog, extraction_id)
        row["comment"] = plain_text(worklog.get("comment"))
        row["time_spent_seconds"] = int(seconds) if seconds else None
        row["started_at"] = instant(worklog.get("started"))
        rows.append(row)
    return rows


def entries(fields: dict[str, Any], field: str) -> list[dict[str, Any]]:
    """The comments or the worklogs, each once."""
    listed = as_list(part(fields.get(field), PAGED_FIELDS[field]))
    by_id = {values.id_of(entry): entry for entry in listed}
    return [entry for id_, entry in by_id.items() if id_]


def people(issue: Issue) -> Iterator[Row]:
    authors = [entry.get("author") for field in PAGED_FIELDS for entry in entries(issue.fields, field)]
    for user in issue.fields.get("assignee"), issue.fields.get("reporter"), *authors:
        if values.user_id(user):
            yield {
                "id": values.user_id(user),
                "name": label(user),
                "email": label(part(user, "emailAddress")),
                "account_type": label(part(user, "accountType")),
                "time_zone": label(part(user, "timeZone")),
                "is_active": part(user, "active") is not False,
            }


def link_ends(field_value: Any) -> Iterator[tuple[dict[str, Any], str, Any]]:
    for link in as_list(field_value):
        for direction in "inward", "outward":
            other = part(link, f"{direction}Issue")
            if other:
                yield link, direction, other


def _number(change: Change, id_: str | None, text: str | None) -> float | None:
    """One side of a change: an estimate in points or hours, or 1 for a flag and 0 for none."""
    if change.column == "is_flagged":
        return float(values.is_flag(text or id_))
    if change.column not in estimates.COLUMNS:
        return None
    return estimates.amount(change.field_id, id_ or text if change.field_id in TIME_FIELDS else text)


def _audience(comment: dict[str, Any]) -> str | None:
    """A service desk hides its internal comments from customers by a flag on Cloud, and a property on Data Center."""
    properties = as_list(comment.get("properties"))
    marks = [part(part(each, "value"), "internal") for each in properties if part(each, "key") == "sd.public.comment"]
    is_internal = comment.get("jsdPublic") is False or True in marks or "true" in marks
    return label(part(comment.get("visibility"), "value")) or ("Internal" if is_internal else None)


def _entry_row(issue: Issue, entry: dict[str, Any], extraction_id: str) -> Row:
    return {
        "issue_id": issue.id,
        "id": values.id_of(entry),
        "author_id": values.user_id(entry.get("author")),
        "author": label(entry.get("author")),
        "created": instant(entry.get("created")),
        "updated": instant(entry.get("updated")),
        "extraction_id": extraction_id,
    }
