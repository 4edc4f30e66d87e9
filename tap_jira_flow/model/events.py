"""An issue version as a canonical event."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import Any

from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.text import plain_text
from tap_jira_flow.model.timestamps import epoch_ms, iso
from tap_jira_flow.model.values import label

JIRA_FIELDS = ("summary", "description", "project", "status", "priority", "assignee", "reporter", "created", "updated")
_SEVERITY_BY_PRIORITY = {
    **dict.fromkeys(("blocker", "highest", "critical"), "CRITICAL"),
    **dict.fromkeys(("high", "major"), "ERROR"),
    "medium": "WARNING",
}


def to_event(issue: Issue, site: str, environment: str, severity_by_priority: Mapping[str, str]) -> dict[str, Any]:
    get, updated = issue.fields.get, iso(issue.updated)
    priority = label(get("priority"))
    folded = (priority or "").strip().casefold()
    version = f"{site}\n{issue.id}\n{epoch_ms(issue.updated)}"
    return {
        "schema_version": "1.0",
        "timestamp": updated,
        "source": f"jira.{issue.project_key}",
        "type": "event",
        "environment": environment,
        "severity": severity_by_priority.get(folded) or _SEVERITY_BY_PRIORITY.get(folded, "INFO"),
        "message": label(get("summary")),
        "summary": plain_text(get("description")),
        "tags": {
            "jira_id": issue.id,
            "jira_key": issue.key,
            "jira_status": label(get("status")),
            "jira_priority": priority,
            "assignee": label(get("assignee")),
            "reporter": label(get("reporter")),
            "created": iso(issue.created),
            "updated": updated,
        },
        "dedup_key": f"sha256:{hashlib.sha256(version.encode()).hexdigest()}",
    }
