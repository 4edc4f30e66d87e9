"""Which of Jira's fields fills each column of `issues`, and how. A new column needs a line here and in its schema."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tap_jira_flow.model import sprints, values
from tap_jira_flow.model.values import label, part

# For each custom field and extra column, the ids of the fields that may hold it. The first with a value wins.
FieldIds = Mapping[str, Sequence[str]]


class CustomField(NamedTuple):
    """A field whose id differs on every site. It is found by its type, and then by its usual names."""

    types: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()  # Translations and other spellings.
    hint: str = ""  # A pattern for names that may mean the same. `check` warns of those.


class Column(NamedTuple):
    field: str  # The id of a system field, or a name in CUSTOM_FIELDS.
    read: Callable[[Any], Any] = label


CUSTOM_FIELDS = {
    "team": CustomField(("atlassian-team", "rm-teams-custom-field-team"), ("team",), hint=r"\b(team|squad)s?\b"),
    "sprint": CustomField(("gh-sprint",), ("sprint",)),
    "story_points": CustomField(
        ("jsw-story-points",),
        ("story points", "story point estimate"),
        ("story point", "story-punkte", "puntos de historia", "pontos de história", "ストーリーポイント", "故事点"),
        hint=r"story.?p|\b(points|punkte|puntos|pontos|sp)\b",
    ),
    "flagged": CustomField(names=("flagged",), hint=r"\b(flag|flagged|blocked|impediment)\b"),
    "epic_name": CustomField(("gh-epic-label",)),
    "epic_link": CustomField(("gh-epic-link",)),
    "parent_link": CustomField(("jpo-custom-field-parent",)),
}

# Those of the story points fields that belong to team-managed projects.
TEAM_MANAGED_POINTS = "team_managed_points"
ORIGINAL_ESTIMATE = "timeoriginalestimate"
TIME_FIELDS = (ORIGINAL_ESTIMATE, "timeestimate")  # In seconds.

COLUMNS = {
    "summary": Column("summary"),
    "issue_type": Column("issuetype"),
    "issue_type_id": Column("issuetype", values.id_of),
    "status": Column("status"),
    "status_id": Column("status", values.id_of),
    "status_category": Column("status", values.status_category),
    "priority": Column("priority"),
    "priority_id": Column("priority", values.id_of),
    "assignee": Column("assignee"),
    "assignee_id": Column("assignee", values.user_id),
    "resolution": Column("resolution"),
    "resolution_id": Column("resolution", values.id_of),
    "due_date": Column("duedate", values.day),
    "team": Column("team", values.team),
    "team_id": Column("team", values.team_id),
    "sprint": Column("sprint", sprints.latest_sprint),
    "sprint_ids": Column("sprint", sprints.sprint_ids),
    "story_points": Column("story_points", values.story_points),
    "estimates": Column("estimates"),
    "is_flagged": Column("flagged", values.is_flag),
    "labels": Column("labels", values.names),
    "components": Column("components", values.names),
    "component_ids": Column("components", values.ids),
    "fix_versions": Column("fixVersions", values.names),
    "fix_version_ids": Column("fixVersions", values.ids),
    "parent_key": Column("parent", lambda parent: label(part(parent, "key"))),
    "parent_id": Column("parent", values.id_of),
    "parent_summary": Column("parent", lambda parent: label(part(part(parent, "fields"), "summary"))),
}
# Each column with its value for an empty field, which most are.
READERS = [(name, field, read, read(None)) for name, (field, read) in COLUMNS.items()]

ALWAYS_TRACKED = ("sprint", "is_flagged", "story_points", "estimates", "resolution", "assignee")
# Data Center keeps `parent` for sub-tasks, and names the levels above in these.
PARENT_FIELDS = ("epic_link", "parent_link")
_ALWAYS_READ = ("project", "status", "issuetype", "epic_name", "created", "updated", "resolutiondate")


def extra_field(column: str) -> str:
    """What stands for the field of a user's extra column, apart from the names above."""
    return f"extra:{column}"


def estimate_named(name: str) -> str:
    """What stands for the estimate fields that a history with no field ids calls by this name."""
    return f"estimate:{name.strip().casefold()}"


def fields_for(columns: Iterable[str]) -> list[str]:
    fields = [*_ALWAYS_READ, *(COLUMNS[name].field for name in columns if name in COLUMNS)]
    if "parent" in fields:
        fields += PARENT_FIELDS
    if "story_points" in fields:
        fields.append(TEAM_MANAGED_POINTS)
    return list(dict.fromkeys(fields))
