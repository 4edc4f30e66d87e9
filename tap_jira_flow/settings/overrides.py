"""The `overrides` setting: definitions of their own for some projects or teams."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tap_jira_flow.settings import entries, inputs

MAX_OVERRIDES = 500
STATUS_LISTS = ("started", "upstream", "waiting", "blocked")
EXCLUSIONS = ("exclude_resolutions", "exclude_issue_types")
_CALENDAR = ("timezone", "working_days", "working_hours", "holidays", "holiday_country")
OVERRIDABLE = (*STATUS_LISTS, "finished_by", *_CALENDAR, *EXCLUSIONS, "exclude_statuses", "stalled_after_days")


@dataclass(frozen=True)
class Override:
    projects: tuple[str, ...]
    teams: tuple[str, ...]
    typed: dict[str, Any]  # The settings that it gives, not yet parsed.
    in_project_keys: tuple[str, ...] = ()  # Those of its projects that are no typing mistake, even if never read.


def read_overrides(value: Any) -> tuple[Override, ...]:
    return entries.read(value, _override, most=MAX_OVERRIDES, example='[{"projects": ["OPS"], "started": ["Doing"]}]')


def _override(entry: Any) -> Override:
    typed = entries.filled(entry, ("projects", "teams", *OVERRIDABLE))
    projects = inputs.words(typed.pop("projects", []))
    teams = inputs.names(typed.pop("teams", []))
    if not projects and not teams:
        raise ValueError("say which projects or teams it is for")
    return Override(projects, teams, typed)
