"""Issues and histories as Jira's JSON text, at about the size that a real site sends."""

from __future__ import annotations

import json
import zlib
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

from tap_jira_flow.simulator.site import CATEGORY_IDS, Change, Issue, Site, Status

SITE_URL = "https://jira.example.com"
TEAM, POINTS, SPRINT = "customfield_10100", "customfield_10200", "customfield_10300"
EPIC_NAME = "customfield_10500"
CUSTOM_FIELDS = {
    EPIC_NAME: ("Epic Name", "string", "com.pyxis.greenhopper.jira:gh-epic-label"),
    TEAM: ("Team", "team", "com.atlassian.jira.plugin.system.customfieldtypes:atlassian-team"),
    POINTS: ("Story Points", "number", "com.atlassian.jira.plugin.system.customfieldtypes:float"),
    SPRINT: ("Sprint", "array", "com.pyxis.greenhopper.jira:gh-sprint"),
}
DESCRIPTION = "Steps to reproduce are attached."
_SITE_ZONE = timezone(timedelta(hours=-7))


def dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def time_text(ms: int | None) -> str:
    if ms is None:
        return "null"
    return f'"{datetime.fromtimestamp(ms // 1000, _SITE_ZONE).isoformat()[:19]}.{ms % 1000:03}-0700"'


@cache
def status(value: Status) -> str:
    category = {"id": CATEGORY_IDS[value.category], "key": value.category}
    return dumps({"self": f"{SITE_URL}/rest/api/2/status/{value.id}", **value._asdict(), "statusCategory": category})


@cache
def user(name: str | None) -> str:
    if name is None:
        return "null"
    handle = name.encode().hex()
    avatars = {f"{size}x{size}": f"{SITE_URL}/avatar/{handle:0<48}?size={size}" for size in (16, 24, 32, 48)}
    identity = {"accountId": handle, "key": handle, "displayName": name}
    return dumps({**identity, "avatarUrls": avatars, "active": True, "timeZone": "UTC"})


@cache
def _named(name: str | None) -> str:
    return dumps(name and {"self": f"{SITE_URL}/rest/api/2/thing/{len(name)}", "id": str(len(name)), "name": name})


@cache
def _issue_type(name: str, level: int, *, is_cloud: bool) -> str:
    flags = {"subtask": level < 0} | ({"hierarchyLevel": level} if is_cloud else {})
    return dumps({"id": str(zlib.crc32(name.encode())), "name": name, **flags})


@cache
def _item(old: Status | None, new: Status | None, *, is_cloud: bool) -> str:
    item: dict[str, Any] = {"field": "Status", "fieldtype": "custom", "fromString": "Amber", "toString": "Green"}
    if old and new:
        item = {"field": "status", "fieldtype": "jira", "from": old.id, "to": new.id}
        item |= {"fromString": old.name, "toString": new.name}
    return dumps(item | ({"fieldId": "status" if new else "customfield_10400"} if is_cloud else {}))


@cache
def _sprints(name: str | None, *, is_cloud: bool) -> str:
    if is_cloud or name is None:
        return dumps(name and [{"id": 7, "name": name, "state": "active"}])
    return dumps([f"com.atlassian.greenhopper.service.sprint.Sprint@1f[id=7,state=ACTIVE,name={name},goal=<null>]"])


class Payloads:
    def __init__(self, site: Site, *, is_cloud: bool) -> None:
        self._is_cloud = is_cloud
        self.project = cache(lambda key: dumps({"id": site.projects[key], "key": key, "name": key.title()}))
        paragraph = {"type": "paragraph", "content": [{"type": "text", "text": DESCRIPTION}]}
        description = dumps({"type": "doc", "version": 1, "content": [paragraph]} if is_cloud else DESCRIPTION)
        self.fields: dict[str, Callable[[Issue], str]] = {
            "summary": lambda issue: dumps(issue.summary),
            "description": lambda _: description,
            "issuetype": lambda issue: _issue_type(issue.type, site.levels.get(issue.type, 0), is_cloud=is_cloud),
            "project": lambda issue: self.project(issue.project),
            "status": lambda issue: status(issue.status),
            "priority": lambda issue: _named(issue.priority),
            "assignee": lambda issue: user(issue.assignee),
            "reporter": lambda _: user("Riley Park"),
            "comment": lambda _: '{"comments":[],"total":0}',
            "labels": lambda issue: dumps([issue.type.lower(), "demo"]),
            "resolution": lambda issue: _named(issue.resolution),
            "created": lambda issue: time_text(issue.created),
            "updated": lambda issue: time_text(issue.updated),
            "resolutiondate": lambda issue: time_text(issue.resolved),
            TEAM: lambda issue: _named(issue.team),
            POINTS: lambda issue: dumps(issue.points),
            SPRINT: lambda issue: _sprints(issue.sprint, is_cloud=is_cloud),
        }
        if not is_cloud:  # Its only sign of an epic, besides the type's name.
            self.fields[EPIC_NAME] = lambda issue: dumps(issue.summary if site.levels.get(issue.type) == 1 else None)

    def changes(self, changes: Iterable[Change], when: Callable[[int], str] = time_text) -> str:
        author, is_cloud = user("Riley Park"), self._is_cloud
        entries = (
            f'{{"id":"{id_}","author":{author},"created":{when(at)},"items":[{_item(old, new, is_cloud=is_cloud)}]}}'
            for id_, at, old, new in changes
        )
        return f"[{','.join(entries)}]"

    def issue(self, issue: Issue, fields: Sequence[str], changes: Sequence[Change] | None) -> str:
        if fields == ["id"]:
            return f'{{"id":"{issue.id}"}}'
        names = self.fields if "*all" in fields else fields
        values = ",".join(f'"{name}":{self.fields[name](issue)}' for name in names if name in self.fields)
        text = f'{{"id":"{issue.id}","key":"{issue.key}","fields":{{{values}}}'
        if "*all" in fields:
            text += ',"transitions":[]'
        if changes is not None:
            counts = f'"startAt":0,"maxResults":{len(changes)},"total":{len(issue.history)}'
            text += f',"changelog":{{{counts},"histories":{self.changes(changes)}}}'
        return text + "}"
