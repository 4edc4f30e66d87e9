"""The untidy site: a seeded, believable year and a half of a company, played out one edit at a time."""

from __future__ import annotations

import random
import time
from typing import Any

from tap_jira_flow.simulator.dataset import CODING, IN_DEVELOPMENT, IN_PROGRESS
from tap_jira_flow.simulator.programme import Programme
from tap_jira_flow.simulator.records import DAY, HOUR, day_of
from tap_jira_flow.simulator.site import SimulatedSite
from tap_jira_flow.simulator.teams import TEAMS, Team
from tap_jira_flow.simulator.timeline import Life, Timeline
from tap_jira_flow.simulator.work import Project

DAYS = 550
ROADMAP = "ROAD"  # It lies outside the scope, and holds an epic that every team works on.
PROJECTS = [*TEAMS]
_ISSUES_PER_REQUEST = 1.42  # With its share of sub-tasks and epics.


def generate(count: int = 3000, *, seed: int = 1, projects: int = len(TEAMS), now: int | None = None) -> SimulatedSite:
    """About `count` issues. Projects past the fifth repeat the teams, as PAY2, WEB2 and so on."""
    keys = [_project_key(number) for number in range(projects)]
    statuses = dict.fromkeys(status for team in TEAMS.values() for status in team.statuses)
    site = SimulatedSite([*keys, ROADMAP], statuses)
    end = now or int(time.time() * 1000) - HOUR
    timeline = Timeline(site, end - DAYS * DAY, end)
    rng = random.Random(seed)
    shared_epic = site.create(
        ROADMAP, IN_PROGRESS, type="Epic", summary="Expand to new markets", due=day_of(end + 40 * DAY)
    )
    programme = Programme(timeline, rng, ROADMAP, keys[0])
    timeline.add(programme.move())
    for key in keys:
        project = Project(timeline, rng, key, _team(key), round(count / projects / _ISSUES_PER_REQUEST))
        project.begin(shared_epic.id)
        if key == keys[0]:
            timeline.add(programme.grow(project.newest_issues))
    timeline.add(_rename(timeline))
    timeline.play()
    return site


def scope(site: SimulatedSite) -> list[str]:
    """The `project_keys` to sync."""
    return [key for key in site.projects if key != ROADMAP]


def definitions(projects: list[str] = PROJECTS) -> dict[str, Any]:
    """The right settings for `jira-flow`, as a user would type them."""
    overrides: list[dict[str, Any]] = []
    for team in map(_team, projects):
        alike = [key for key in projects if _team(key).override == team.override]
        entry = {"projects": alike, **team.override}
        if team.override and entry not in overrides:
            overrides.append(entry)
    return {
        "started": ["In Progress", "In Development", "Building"],
        "upstream": ["In Refinement"],
        "waiting": ["Ready for QA", "Awaiting Release"],
        "blocked": ["Blocked"],
        "exclude_resolutions": ["Won't Do", "Duplicate"],
        "timezone": "Europe/Berlin",
        "overrides": overrides,
    }


def _project_key(number: int) -> str:
    repeat, team = divmod(number, len(TEAMS))
    return f"{PROJECTS[team]}{repeat + 1}" if repeat else PROJECTS[team]


def _team(key: str) -> Team:
    return TEAMS[key.rstrip("0123456789")]


def _rename(timeline: Timeline) -> Life:
    yield timeline.end - 180 * DAY
    timeline.site.rename_status(CODING, IN_DEVELOPMENT.name)


DEFINITIONS = definitions()
