"""Histories as Jira's JSON text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from tap_jira_flow.simulator import payloads
from tap_jira_flow.simulator.records import ADMIN, Change, Issue, Item
from tap_jira_flow.simulator.shapes import array, dumps, time_text
from tap_jira_flow.simulator.site import SimulatedSite

# What an item calls its field, and the `fieldId` that Cloud adds. Several have none, so `fieldIds` cannot select them.
_FIELDS: dict[str, tuple[str, str | None]] = {
    **{name: (name, name) for name in ("status", "resolution", "assignee", "priority", "summary", "labels", "project")},
    "type": ("issuetype", "issuetype"),
    "due": ("duedate", "duedate"),
    "versions": ("Fix Version", "fixVersions"),
    "components": ("Component", "components"),
    "sprints": ("Sprint", payloads.SPRINT),
    "is_flagged": ("Flagged", payloads.FLAGGED),
    "team": ("Team", payloads.TEAM),
    "story_points": ("Story Points", payloads.POINTS),
    "point_estimate": ("Story point estimate", payloads.POINT_ESTIMATE),
    "original_estimate": (payloads.ORIGINAL_ESTIMATE, payloads.ORIGINAL_ESTIMATE),
    "is_on_hold": ("On hold", payloads.ON_HOLD),
    "cost": ("Cost", payloads.COST),
    "go_live": ("Go-live", payloads.GO_LIVE),
    "epic_link": ("Epic Link", payloads.EPIC_LINK),
    "parent_link": ("Parent Link", "customfield_10502"),
    "decoy": ("Status", "customfield_10400"),
    "parent": ("IssueParentAssociation", None),
    "subtask_parent": ("IssueParentAssociation", None),
    "child": ("Epic Child", None),
    "links": ("Link", None),
    "key": ("Key", None),
    "comment": ("Comment", None),
}
_ON_DATA_CENTER = {"parent": ("Epic Link", payloads.EPIC_LINK), "subtask_parent": ("Parent Issue", None)}
_DECOY = (Item("decoy", None, "Amber", None, "Green"),)


class Histories:
    def __init__(self, site: SimulatedSite, issues: payloads.Payloads, *, is_cloud: bool) -> None:
        self._site = site
        self._issues = issues
        self._is_cloud = is_cloud

    def select(self, issue: Issue, field_ids: Collection[str]) -> list[Change]:
        """The entries that Cloud's `fieldIds` lets through, stripped of their other items."""
        selected = []
        for change in issue.history:
            if change.at < self._site.migrated_at:
                continue
            if not change.items:  # Most hold one item, and need no copy.
                if _FIELDS["status" if change.new else "decoy"][1] in field_ids:
                    selected.append(change)
                continue
            items = tuple(item for item in self._items(issue, change) if _FIELDS[item.field][1] in field_ids)
            if items:
                selected.append(Change(change.id, change.at, items=items))
        return selected

    def text(self, issue: Issue, changes: Iterable[Change], when: Callable[[int], str] = time_text) -> str:
        author = self._issues.user(ADMIN)
        entries = []
        for change in changes:
            has_id = self._is_cloud and change.at >= self._site.migrated_at
            items = ",".join(
                [
                    _item_text(item, self._is_cloud, has_id, self._new_name(item, change))
                    for item in self._items(issue, change)
                ]
            )
            entries.append(f'{{"id":"{change.id}","author":{author},"created":{when(change.at)},"items":[{items}]}}')
        return array(entries)

    def _new_name(self, item: Item, change: Change) -> str:
        if not self._site.field_names:
            return ""
        return self._site.field_name(_field(item, self._is_cloud)[1] or "", "", change.id)

    def _items(self, issue: Issue, change: Change) -> tuple[Item, ...]:
        items = change.items and tuple(self._as_shown(issue, item) for item in change.items if self._exists(item))
        if change.old and change.new:
            return (*items, Item("status", change.old.id, change.old.name, change.new.id, change.new.name))
        return items or _DECOY

    def _exists(self, item: Item) -> bool:
        """Data Center has one points field."""
        return self._is_cloud or item.field != "other_points"

    def _as_shown(self, issue: Issue, item: Item) -> Item:
        if item.field in {"points", "other_points"}:
            is_story_points = self._issues.estimate_field(issue.project, item.field) == payloads.POINTS
            return item._replace(field="story_points" if is_story_points else "point_estimate")
        if item.field == "assignee" and self._site.anonymised:
            aliases = {id_: self._site.renamed[id_] for id_ in self._site.anonymised}
            item = item._replace(old_text=aliases.get(item.old_id or "", item.old_text))
            return item._replace(new_text=aliases.get(item.new_id or "", item.new_text))
        return item


def _field(item: Item, is_cloud: bool) -> tuple[str, str | None]:
    return _FIELDS[item.field] if is_cloud else _ON_DATA_CENTER.get(item.field, _FIELDS[item.field])


@lru_cache(maxsize=50_000)
def _item_text(item: Item, is_cloud: bool, has_id: bool, new_name: str) -> str:
    name, field_id = _field(item, is_cloud)
    if name == "Parent Issue":  # It gives keys in place of ids.
        item = item._replace(old_id=item.old_text, new_id=item.new_text)
    if item.field == "parent_link":
        item = item._replace(old_id=None, new_id=None)
    is_custom = name == "Epic Child" or (field_id or "").startswith("customfield")
    about = {"field": new_name or name, "fieldtype": "custom" if is_custom else "jira"}
    if has_id and field_id:
        about["fieldId"] = field_id
    sides = {"from": item.old_id, "fromString": item.old_text, "to": item.new_id, "toString": item.new_text}
    return dumps({**about, **sides})
