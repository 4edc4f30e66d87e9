"""The untidy site: a seeded, believable year and a half of a company, played out one edit at a time."""

from __future__ import annotations

import random
import time
from typing import Any

from tap_jira_flow.simulator import desk
from tap_jira_flow.simulator.dataset import CODING, IN_DEVELOPMENT, IN_PROGRESS
from tap_jira_flow.simulator.programme import Programme
from tap_jira_flow.simulator.records import DAY, HOUR, day_of
from tap_jira_flow.simulator.site import SimulatedSite
from tap_jira_flow.simulator.teams import HOME_ZONE, TEAMS, WAITING_FOR_CUSTOMER, Team
from tap_jira_flow.simulator.timeline import Life, Timeline
from tap_jira_flow.simulator.work import Project

DAYS = 550
ROADMAP = "ROAD"  # It lies outside the scope, and holds an epic that every team works on.
PROJECTS = [*TEAMS]
_ISSUES_PER_REQUEST = 1.54  # With its share of sub-tasks, epics and other teams' help.
_DESK_SHARE = 2  # A desk has as many issues as this many other teams.


def generate(count: int = 3000, *, seed: int = 1, projects: int = len(TEAMS), now: int | None = None) -> SimulatedSite:
    """About `count` issues. Projects past the sixth repeat the teams, as PAY2, WEB2 and so on."""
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
    issues_per_team = count / sum(_DESK_SHARE if _team(key).is_desk else 1 for key in keys)
    for first in range(0, projects, len(TEAMS)):
        developers = _begin_division(timeline, rng, keys[first : first + len(TEAMS)], issues_per_team, shared_epic.id)
        if first == 0:
            timeline.add(programme.grow(developers[0].newest_issues))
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
        "waiting": ["Ready for QA", "Awaiting Release", WAITING_FOR_CUSTOMER.name],
        "blocked": ["Blocked"],
        "exclude_resolutions": ["Won't Do", "Duplicate"],
        "timezone": HOME_ZONE,
        "overrides": overrides,
        "targets": desk.targets(_desks(projects)) if _desks(projects) else [],
    }


def _begin_division(
    timeline: Timeline, rng: random.Random, keys: list[str], issues_per_team: float, shared_epic: int
) -> list[Project]:
    """One project of each team. They ask only each other for help."""
    requests = round(issues_per_team / _ISSUES_PER_REQUEST)
    developers = [Project(timeline, rng, key, _team(key), requests) for key in keys if not _team(key).is_desk]
    for project in developers:
        project.begin(shared_epic, developers)
    for key in _desks(keys):
        desk.Desk(timeline, rng, key, _team(key), round(issues_per_team * _DESK_SHARE)).begin(developers)
    return developers


def _desks(keys: list[str]) -> list[str]:
    return [key for key in keys if _team(key).is_desk]


def _project_key(number: int) -> str:
    repeat, team = divmod(number, len(TEAMS))
    return f"{PROJECTS[team]}{repeat + 1}" if repeat else PROJECTS[team]


def _team(key: str) -> Team:
    return TEAMS[key.rstrip("0123456789")]


def _rename(timeline: Timeline) -> Life:
    yield timeline.end - 180 * DAY
    timeline.site.rename_status(CODING, IN_DEVELOPMENT.name)


DEFINITIONS = definitions()
