"""An issue version as a canonical event."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Mapping
from functools import cache
from typing import Any

from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.text import plain_text
from tap_jira_flow.model.timestamps import epoch_ms, iso
from tap_jira_flow.model.values import label, part

logger = logging.getLogger(__name__)

JIRA_FIELDS = ("summary", "description", "project", "status", "priority", "assignee", "reporter", "created", "updated")
_SEVERITY_BY_PRIORITY = {
    **dict.fromkeys(("blocker", "highest", "critical"), "CRITICAL"),
    **dict.fromkeys(("high", "major"), "ERROR"),
    "medium": "WARNING",
    **dict.fromkeys(("low", "lowest", "minor", "trivial"), "INFO"),
}
# Jira translates the names of its built-in priorities, but not their ids. Older sites began with another set under
# the same ids, and only the icon tells which one a site has.
_BUILT_IN_PRIORITIES = {"1": "highest", "2": "high", "3": "medium", "4": "low", "5": "lowest"}
_OLDER_BUILT_IN_PRIORITIES = {"1": "blocker", "2": "critical", "3": "major", "4": "minor", "5": "trivial"}


def to_event(issue: Issue, site: str, environment: str, severity_by_priority: Mapping[str, str]) -> dict[str, Any]:
    get = issue.fields.get
    updated = iso(issue.updated)
    version = f"{site}\n{issue.id}\n{epoch_ms(issue.updated)}"
    return {
        "schema_version": "1.0",
        "timestamp": updated,
        "source": f"jira.{issue.project_key}",
        "type": "event",
        "environment": environment,
        "severity": _severity(get("priority"), severity_by_priority),
        "message": label(get("summary")),
        "summary": plain_text(get("description")),
        "tags": {
            "jira_id": issue.id,
            "jira_key": issue.key,
            "jira_status": label(get("status")),
            "jira_priority": label(get("priority")),
            "assignee": label(get("assignee")),
            "reporter": label(get("reporter")),
            "created": iso(issue.created),
            "updated": updated,
        },
        "dedup_key": f"sha256:{hashlib.sha256(version.encode()).hexdigest()}",
    }


def _severity(priority: Any, severity_by_priority: Mapping[str, str]) -> str:
    name = (label(priority) or "").strip()
    if not name:
        return "INFO"
    for known_as in name.casefold(), _built_in_name(priority):
        severity = severity_by_priority.get(known_as) or _SEVERITY_BY_PRIORITY.get(known_as)
        if severity:
            return severity
    _warn_once(name)
    return "INFO"


def _built_in_name(priority: Any) -> str:
    priority_id = str(part(priority, "id"))
    icon = str(part(priority, "iconUrl")).rpartition("/")[2]
    older_name = _OLDER_BUILT_IN_PRIORITIES.get(priority_id)
    if older_name and older_name in icon:
        return older_name
    return _BUILT_IN_PRIORITIES.get(priority_id, "")


@cache
def _warn_once(priority_name: str) -> None:
    logger.warning("The priority %r has no severity, so it gets INFO. Add it to severity_by_priority.", priority_name)
