"""Whose changes are kept, and how histories name those fields."""

from __future__ import annotations

from collections.abc import Sequence

from tap_jira_flow.jira.fields import columns_fed, find_fields, override_of, require
from tap_jira_flow.jira.wire import Field
from tap_jira_flow.model import columns
from tap_jira_flow.model.changes import Tracking, name_key
from tap_jira_flow.settings.tap import Settings

_MOST_FILTER_IDS = 10
# Any other system field goes by its id.
_NAMES_IN_HISTORIES = {
    "fixVersions": ("Fix Version",),
    "versions": ("Version",),
    "components": ("Component",),
    "issuelinks": ("Link",),
    "issuekey": ("Key",),
    "parent": ("IssueParentAssociation", "Parent", "Parent Issue"),
}
# Even Cloud writes these changes without a field id, so its filter by id would lose them.
_UNFILTERABLE = {"parent", "issuelinks", "issuekey"}


def find_tracking(fields: Sequence[Field], settings: Settings) -> Tracking:
    fed = columns_fed(find_fields(fields, settings), settings)
    takes_all = "*" in settings.history_fields
    ids = {id_ for id_, column in fed.items() if takes_all or column in columns.ALWAYS_TRACKED}
    for typed in set(settings.history_fields) - {"*"}:
        by_column = [id_ for id_, column in fed.items() if typed.casefold() in {column, id_.casefold()}]
        ids.update(by_column or require(fields, typed, "history_fields"))
    spares_parents = "parent" not in ids
    spares_links = "issuelinks" not in ids and not takes_all
    ids.add("issuelinks")
    ids.update(id_ for id_, column in fed.items() if column in {"parent_key", "fix_versions"})
    by_id = {id_: fed.get(id_, "") for id_ in sorted(ids)}
    listed = {field.id: field for field in fields}
    by_name = {key: column for id_, column in by_id.items() for key in _history_names(listed.get(id_, Field(id_)))}
    # Data Center translates the names in its list of fields, but not those in histories.
    for column, (field, _) in columns.COLUMNS.items():
        if column in by_id.values() and field in columns.CUSTOM_FIELDS and not override_of(settings, field):
            by_name |= {name_key(name, is_custom=True): column for name in columns.CUSTOM_FIELDS[field].names}
    return Tracking(by_id, by_name, takes_all, spares_parents, spares_links)


def history_filter(tracking: Tracking | None) -> list[str] | None:
    """The `fieldIds` of Cloud's bulk changelog, or None where it cannot name all that is tracked."""
    if not tracking:
        return ["status"]
    tracked = [id_ for id_, column in tracking.by_id.items() if column != "parent_key" or not tracking.spares_parents]
    if tracking.spares_links:
        tracked.remove("issuelinks")
    ids = list(dict.fromkeys(["status", *tracked]))
    if tracking.takes_all or len(ids) > _MOST_FILTER_IDS or _UNFILTERABLE.intersection(ids):
        return None
    return ids


def _history_names(field: Field) -> list[str]:
    if field.id.startswith("customfield_"):
        return [name_key(name, is_custom=True) for name in field.names]
    return [name_key(name, is_custom=False) for name in _NAMES_IN_HISTORIES.get(field.id, (field.id,))]
