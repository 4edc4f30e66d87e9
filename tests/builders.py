"""Hand-made issues, as the rows that the tap would give. `extracts.store` loads them."""

from datetime import datetime, timezone
from typing import NamedTuple

from harness import query

from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse import database

STATUSES = {
    "To Do": ("1", "new"),
    "Doing": ("2", "indeterminate"),
    "Blocked": ("3", "indeterminate"),
    "Review": ("4", "indeterminate"),
    "Done": ("5", "done"),
}


class Status(NamedTuple):
    id: str | None
    name: str
    category: str = "indeterminate"


def at(text):
    """A time in 2026, as `03-02 12:00`, or any datetime."""
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=timezone.utc) if isinstance(text, str) else text


def status(name):
    return name if isinstance(name, Status) else Status(STATUSES[name][0], name, STATUSES[name][1])


def listed(*statuses):
    """Further statuses in Jira's own list."""
    return {"statuses": [each._asdict() for each in statuses]}


def issue(key, created, *moves, closed=None, first="To Do", now=None, kind="Story", changes=(), links=(), **columns):
    """`moves` alternate a time and the status entered then. The id is the key."""
    path = [status(name) for name in (first, *moves[1::2])]
    times = [at(time) for time in (created, *moves[::2])]
    current = status(now) if now else path[-1]
    project = key.split("-")[0]
    row = {
        "id": key,
        "key": key,
        "project_id": project,
        "project_key": project,
        "summary": f"About {key}",
        "issue_type": kind,
        "issue_level": "standard",
        "status": current.name,
        "status_id": current.id,
        "status_category": current.category,
        "resolution": closed and "Done",
        "created": times[0],
        "updated": max(times),
        "closed_at": at(closed),
        "field_change_count": len(changes),
        "link_count": len(links),
        "history_is_mismatched": current != path[-1],
        "history_is_missing": bool(closed and not moves),
    }
    segments = [
        {
            "issue_id": key,
            "issue_key": key,
            "segment_index": index,
            "status": visited.name,
            "status_id": visited.id,
            "entered_at": entered_at,
            "exited_at": exited_at,
        }
        for index, (visited, entered_at, exited_at) in enumerate(zip(path, times, [*times[1:], None], strict=True))
    ]
    numbered = [{"history_id": str(n), "position": 0, "change_index": n, **each} for n, each in enumerate(changes)]
    return {
        "issues": [row | columns],
        "status_segments": segments,
        "field_changes": [{"issue_id": key, **each} for each in numbered],
        "issue_links": [{"issue_id": key, "link_id": str(n), **each} for n, each in enumerate(links)],
    }


def change(time, column, old, new, field=None):
    """A value stands for its own id, text and number."""
    row = {"changed_at": at(time), "field": field or column, "column_name": column}
    for side, value in ("from", old), ("to", new):
        row[f"{side}_id"] = row[f"{side}_text"] = None if value is None else str(value)
        row[f"{side}_number"] = value if column == "story_points" else None
    return row


def flag(time, is_set):
    values = (None, "Impediment") if is_set else ("Impediment", None)
    return change(time, "is_flagged", *values)


def through(key, name="Doing", closed="03-05 00:00", **columns):
    """Created on Monday 2 March, in `name` from Tuesday, and done at `closed`."""
    return issue(key, "03-02 00:00", "03-03 00:00", name, closed, "Done", **{"closed": closed, **columns})


def transform(**definitions):
    return database.build(
        Definitions.load({"data": "data", "database": "flow.duckdb", "started": ["Doing"], **definitions})
    )


def rows(sql):
    return query("flow.duckdb", sql)
