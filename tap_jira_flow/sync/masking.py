"""Keeps what a stream map or the selection hides from showing in another column or stream."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from tap_jira_flow.model import names
from tap_jira_flow.model.parts import Row

# For each kind of name, the stream that holds it too, and the column there.
_OTHER_HOMES = {
    "project": ("projects", "key"),
    "version": ("versions", "name"),
    "component": ("components", "name"),
    "status": ("statuses", "name"),
}
_OF_THE_SITE = {"issue_type", "priority", "resolution", "status"}
# The columns that repeat others, and those others.
_KEYS = ("issues.key", "issues.parent_key", "issue_links.other_issue_key")
_COPIES: dict[str, dict[str, tuple[str, ...]]] = {
    "listings": {"issue_keys": ("issues.key",)},
    "related_issues": {
        "key": _KEYS,
        "project_key": (*_KEYS, "issues.project_key"),
        "summary": ("issues.summary", "issues.parent_summary"),
        "status_category": ("issues.status_category", "issue_links.other_status_category"),
        "due_date": ("issues.due_date",),
        "team": ("issues.team",),
        "created": ("issues.created",),
        "closed_at": ("issues.closed_at",),
    },
}
# These alone tell nothing of an issue that a filter drops.
_IMPERSONAL = {"status_category", "created", "closed_at"}
# A link's history item has the other issue's key, and the wording.
_IN_LINK_CHANGES = ("issues.key", "issue_links.other_issue_key", "issue_links.description", "issue_links.link_type")


@dataclass(frozen=True)
class Masks:
    columns: Mapping[str, Collection[str]]  # By stream, those that are deselected, removed or rewritten.
    filtered: Collection[str]  # The streams that lose rows.
    selected: Collection[str]

    def applied(self, stream: str, rows: Sequence[Row]) -> Sequence[Row]:
        if stream == "names":
            hidden = set(filter(self._hides_names, names.COLUMNS))
            return [row for row in rows if row["kind"] not in hidden]
        blanks = {column: None for column in _COPIES.get(stream, ()) if self._hides_copy(stream, column)}
        return [row | blanks for row in rows] if blanks else rows

    @property
    def hides_link_changes(self) -> bool:
        return self._hides_any(_IN_LINK_CHANGES, heeds_filters=True)

    def _hides_names(self, kind: str) -> bool:
        stream, column = _OTHER_HOMES.get(kind, ("", ""))
        if names.COLUMNS[kind] in self.columns["issues"]:
            return True
        if stream in self.filtered or column in self.columns.get(stream, ()):
            return True
        # The issues that a filter drops may be all that name it.
        return "issues" in self.filtered and kind not in _OF_THE_SITE and stream not in self.selected

    def _hides_copy(self, stream: str, column: str) -> bool:
        return self._hides_any(_COPIES[stream][column], heeds_filters=column not in _IMPERSONAL)

    def _hides_any(self, originals: Sequence[str], *, heeds_filters: bool) -> bool:
        for original in originals:
            other_stream, _, other_column = original.partition(".")
            if other_column in self.columns.get(other_stream, ()):
                return True
            if heeds_filters and other_stream in self.filtered:
                return True
        return False
