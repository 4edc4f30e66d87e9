"""Hand-made issues, stored through the real model and loader."""

import io
from datetime import datetime, timezone

import msgspec
from harness import captured, query

from tap_jira_flow.loaders.parquet import TargetParquet
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.model.segments import Status, Transition
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse import database

STATUSES = {
    "To Do": ("1", "new"),
    "Doing": ("2", "indeterminate"),
    "Blocked": ("3", "indeterminate"),
    "Review": ("4", "indeterminate"),
    "Done": ("5", "done"),
}
RUN = "1000-run"


def at(text):
    """A time in 2026, as `03-02 12:00`, or any datetime."""
    return datetime.fromisoformat(f"2026-{text}").replace(tzinfo=timezone.utc) if isinstance(text, str) else text


def status(name):
    return name if isinstance(name, Status) else Status(STATUSES[name][0], name)


def issue(key, created, *moves, closed=None, first="To Do", now=None, kind="Story", resolution="Done", team=None):
    """`moves` alternate a time and the status entered then. The id is the key."""
    path = [status(name) for name in (first, *moves[1::2])]
    transitions = [Transition(at(time), n, 0, path[n], path[n + 1]) for n, time in enumerate(moves[::2])]
    current, project = status(now) if now else path[-1], key.split("-")[0]
    category = dict(STATUSES.values()).get(current.id, "indeterminate")
    fields = {
        "summary": f"About {key}",
        "project": {"id": project, "key": project},
        "issuetype": {"name": kind},
        "status": {"id": current.id, "name": current.name, "statusCategory": {"key": category}},
        "created": at(created).isoformat(),
        "updated": max(map(at, (created, *moves[::2]))).isoformat(),
        "resolutiondate": closed and at(closed).isoformat(),
        "resolution": closed and {"name": resolution},
        "team": team,
    }
    return Issue.read(key, key, fields, transitions)


def store(*issues, covered=("03-02 00:00", "03-18 00:00"), run=RUN, site="https://jira.example", lose_segments=0):
    """Writes a finished sync of every project to `data`. With `covered=None` it is an unfinished one."""
    segments = [row for each in issues for row in each.segments(f"{run}-0")]
    started_at = at(covered[1] if covered else "03-18 00:00")
    streams = {
        "issues": [each.snapshot(run, f"{run}-0", {"team": ["team"]}) for each in issues],
        "status_segments": segments[lose_segments:],
        "statuses": [
            {"id": id_, "name": name, "category": kind, "run_id": run} for name, (id_, kind) in STATUSES.items()
        ],
        "runs": [{"run_id": run, "site": site, "started_at": started_at, "is_finished": bool(covered)}],
        "periods": [
            {
                "period_id": run,
                "run_id": run,
                "updated_from": at(covered[0]),
                "updated_to": started_at,
                "is_backfill": False,
            }
        ]
        if covered
        else [],
    }
    messages = [{"type": "SCHEMA", "stream": name, "schema": {"properties": SCHEMAS[name]}} for name in streams]
    messages += [{"type": "RECORD", "stream": name, "record": row} for name, rows in streams.items() for row in rows]
    text = io.BytesIO(msgspec.json.Encoder().encode_lines(messages))
    assert captured(lambda: TargetParquet(config={"destination_path": "data"}).load(text))[1] is None


def transform(**definitions):
    return database.build(
        Definitions.load({"data": "data", "database": "flow.duckdb", "started": ["Doing"], **definitions})
    )


def rows(sql):
    return query("flow.duckdb", sql)
