"""Jira's JSON text for the small things that recur in its answers. Most are cached, as benchmarks need speed."""

from __future__ import annotations

import json
from collections.abc import Iterable
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

from tap_jira_flow.simulator.records import (
    CATEGORY_IDS,
    DAY,
    HOUR,
    LINK_TYPES,
    YES_NO,
    Sprint,
    Status,
    Version,
    account_id,
    day_of,
    id_of,
)

SITE_URL = "https://jira.example.com"
_SITE_ZONE = timezone(timedelta(hours=-7))
dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def array(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def with_list(envelope: dict[str, Any], name: str, items: Iterable[str]) -> str:
    """The object `envelope`, with one more member whose items are JSON already."""
    return f'{dumps(envelope)[:-1]},"{name}":{array(items)}}}'


def time_text(ms: int | None) -> str:
    if ms is None:
        return "null"
    return f'"{datetime.fromtimestamp(ms // 1000, _SITE_ZONE).isoformat()[:19]}.{ms % 1000:03}-0700"'


@cache
def status(value: Status) -> str:
    category = {"id": CATEGORY_IDS[value.category], "key": value.category}
    address = f"{SITE_URL}/rest/api/2/status/{value.id}"
    return dumps({"self": address, "id": value.id, "name": value.name, "statusCategory": category})


@cache
def user(person: str, display_name: str, *, is_cloud: bool) -> str:
    id_ = account_id(person)
    avatars = {f"{size}x{size}": f"{SITE_URL}/avatar/{id_:0<48}?size={size}" for size in (16, 24, 32, 48)}
    identity = {"accountId": id_, "accountType": "atlassian"} if is_cloud else {"key": id_, "name": f"u{id_of(id_)}"}
    return dumps({**identity, "displayName": display_name, "avatarUrls": avatars, "active": True, "timeZone": "UTC"})


@cache
def named(id_: str, name: str) -> str:
    return dumps({"self": f"{SITE_URL}/rest/api/2/thing/{id_}", "id": id_, "name": name})


@cache
def issue_type(id_: str, name: str, level: int, *, is_cloud: bool) -> str:
    flags = {"subtask": level < 0} | ({"hierarchyLevel": level} if is_cloud else {})
    return dumps({"id": id_, "name": name, **flags})


@cache
def project(id_: str, key: str, *, is_team_managed: bool, is_cloud: bool) -> str:
    style = {"simplified": is_team_managed} if is_cloud else {}
    return dumps({"id": id_, "key": key, "name": key.title(), "projectTypeKey": "software", **style})


@cache
def link_type(name: str) -> str:
    outward, inward = LINK_TYPES[name]
    return dumps({"id": id_of(name), "name": name, "inward": inward, "outward": outward})


@cache
def yes_or_no(answer: bool | None) -> str:
    if answer is None:
        return "null"
    id_, text = YES_NO[answer]
    return dumps({"self": f"{SITE_URL}/rest/api/2/customFieldOption/{id_}", "value": text, "id": id_})


def sla(name: str, start: int, elapsed: int | None) -> str:
    """A service desk's clock, with a goal of one day."""
    if elapsed is None:
        return "null"
    spans = {"goalDuration": DAY, "elapsedTime": elapsed, "remainingTime": DAY - elapsed}
    cycle = {"startTime": {"epochMillis": start}, "breached": elapsed > DAY, "paused": False}
    cycle |= {span: {"millis": ms, "friendly": f"{ms // HOUR}h"} for span, ms in spans.items()}
    return dumps({"id": "1", "name": name, "completedCycles": [], "ongoingCycle": cycle})


def rich_text(text: str, *, is_cloud: bool) -> str:
    paragraph = {"type": "paragraph", "content": [{"type": "text", "text": text}]}
    return dumps({"type": "doc", "version": 1, "content": [paragraph]} if is_cloud else text)


def version(value: Version) -> dict[str, Any]:
    dates = {"startDate": day_of(value.start), "releaseDate": day_of(value.release)}
    return {"id": str(value.id), "name": value.name, "archived": False, "released": value.is_released, **dates}


def sprint(value: Sprint, *, is_cloud: bool) -> dict[str, Any]:
    """As the Agile routes give it. Data Center's `startDate` is what someone typed, some hours before the start."""
    dates = {"startDate": value.started, "endDate": None, "completeDate": value.completed}
    if value.started:
        dates["endDate"] = value.started + 14 * DAY
        dates |= {} if is_cloud else {"startDate": value.started - 5 * HOUR, "activatedDate": value.started}
    about = {"id": value.id, "name": value.name, "state": value.state, "originBoardId": value.board.id}
    return {**about, **{name: _utc(ms) for name, ms in dates.items() if ms}, "goal": value.goal}


def sprint_in_field(value: Sprint, *, is_cloud: bool) -> str:
    return _sprint_in_field(value, is_cloud, value.name, value.state, value.started, value.completed, value.goal)


@cache
def _sprint_in_field(value: Sprint, is_cloud: bool, *_as_it_stands: object) -> str:
    about = sprint(value, is_cloud=is_cloud)
    board_id = about.pop("originBoardId")
    if is_cloud:
        return dumps({**about, "boardId": board_id})
    dates = ["startDate", "endDate", "completeDate", "activatedDate"]
    parts = [f"id={value.id}", f"rapidViewId={board_id}", f"state={value.state.upper()}", f"name={value.name}"]
    parts += [f"{name}={about.get(name, '<null>')}" for name in dates]
    parts += [f"sequence={value.id}", f"goal={value.goal or '<null>'}"]
    return dumps(f"com.atlassian.greenhopper.service.sprint.Sprint@1f[{','.join(parts)}]")


def _utc(ms: int) -> str:
    return f"{datetime.fromtimestamp(ms // 1000, timezone.utc).isoformat()[:19]}.{ms % 1000:03}Z"
