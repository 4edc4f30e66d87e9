"""Finds the optional fields, whose ids differ on every site."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Sequence

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira.wire import Field
from tap_jira_flow.model.issue import FieldIds
from tap_jira_flow.settings.tap import Settings

# For each column: the custom field types that mean it, and the names it usually has.
_KNOWN = {
    "team": (("atlassian-team", "rm-teams-custom-field-team"), ("team",)),
    "sprint": (("gh-sprint",), ("sprint",)),
    "story_points": (("jsw-story-points",), ("story points", "story point estimate")),
}
_MOST_CANDIDATES = 5


def find_fields(fields: Sequence[Field], settings: Settings) -> FieldIds:
    found = {}
    for column, (types, names) in _KNOWN.items():
        if override := getattr(settings, f"{column}_field"):
            found[column] = _require(fields, override, f"{column}_field")
        else:
            by_type = [f.id for f in fields if f.schema and (f.schema.custom or "").rpartition(":")[2] in types]
            found[column] = list(dict.fromkeys(sorted(by_type) + _named(fields, names)))[:_MOST_CANDIDATES]
    found["epic_name"] = [f.id for f in fields if f.schema and (f.schema.custom or "").endswith(":gh-epic-label")]
    return found | {column: _require(fields, name, "extra_fields") for column, name in settings.extra_fields.items()}


def has_list_field(fields: Sequence[Field], ids: Collection[str]) -> bool:
    return any(field.id in ids and field.schema and field.schema.type == "array" for field in fields)


def _named(fields: Sequence[Field], names: Collection[str]) -> list[str]:
    def bears_name(field: Field) -> bool:
        return any((name or "").strip().casefold() in names for name in (field.name, field.untranslated_name))

    return sorted(field.id for field in fields if bears_name(field))


def _require(fields: Sequence[Field], typed: str, setting: str) -> list[str]:
    folded = typed.casefold()
    by_id = [field.id for field in fields if field.id.casefold() in {folded, f"customfield_{folded}"}]
    if ids := by_id or _named(fields, [folded]):
        return ids
    close = difflib.get_close_matches(typed, [field.name or field.id for field in fields], n=3)
    raise SettingError(
        f"{setting}: Jira shows no field {typed!r}." + (f" Similar: {', '.join(close)}." if close else "")
    )
