"""Finds the epic, version or sprint that a user named."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tap_jira_flow.commands._names import Choice, Query, choices_from, choose, choose_several
from tap_jira_flow.commands._slices import PROJECTS, Slices
from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.wording.phrases import listed

_EPICS = "select epic_key, epic_key, summary, project_key from flow_epics"
_VERSIONS = "select version_id, coalesce(version, version_id), version_id, project_key from flow_versions"


class Typed(NamedTuple):
    """The flags that say what to forecast. A `sprint` with no name is empty."""

    projects: Sequence[str]
    teams: Sequence[str]
    issue_types: Sequence[str]
    epic: str | None
    version: str | None
    sprint: str | None
    issue: str | None

    def check(self) -> None:
        wholes = [f"--{name}" for name in ("epic", "version", "sprint", "issue") if getattr(self, name) is not None]
        if len(wholes) > 1:
            raise SettingError(f"Give only one of {listed(wholes)}.")
        if self.issue is not None and (self.projects or self.teams or self.issue_types):
            raise SettingError("--issue goes with no --project, --team or --issue-type.")
        if self.sprint is not None and self.issue_types:
            raise SettingError("A sprint is forecast whole: --sprint goes only with --project and --team.")
        if wholes and self.sprint is None and (self.teams or self.issue_types):
            raise SettingError("An epic or a version is forecast whole: --epic and --version go only with --project.")


class Scope(NamedTuple):
    """An epic or a version. `condition` picks its rows."""

    title: str
    condition: str


def find_epic(query: Query, typed: str, projects: Sequence[str]) -> Scope:
    """By its key, its address or its summary."""
    address = re.search(r"/browse/([^/?#\s]+)", typed)
    name = address[1] if address else typed
    epic = choose(query, "--epic", name, _within(query, projects, choices_from(query, _EPICS)))
    title = f"epic {epic.label} ({epic.alias})" if epic.alias else f"epic {epic.label}"
    return Scope(title, f"kind = 'epic' and scope_id = {literal(epic.value)}")


def find_version(query: Query, typed: str, projects: Sequence[str]) -> Scope:
    """By its name or its id."""
    version = choose(query, "--version", typed, _within(query, projects, choices_from(query, _VERSIONS)))
    title = f"version {version.label} of {version.project_key}" if version.project_key else f"version {version.label}"
    return Scope(title, f"kind = 'version' and scope_id = {literal(version.value)}")


def open_sprints(query: Query, slices: Slices) -> list[Choice]:
    """Those that hold any issue of the slices."""
    sprints = f"""
        select cast(sprint_id as varchar) as id, coalesce(sprint, id), id
        from flow_sprint_outlook
        where sprint_id in (
            select sprint_id
            from fct_sprint_issues inner join int_counted_issues using (issue_id)
            where outcome <> 'removed' and {slices.condition}
        )
    """
    return choices_from(query, sprints)


def _within(query: Query, projects: Sequence[str], choices: list[Choice]) -> list[Choice]:
    if not projects:
        return choices
    project_keys = choose_several(query, "--project", projects, choices_from(query, PROJECTS))
    return [choice for choice in choices if choice.project_key in project_keys]
