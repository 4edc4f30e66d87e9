"""The company's teams, each with a workflow and habits of its own."""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Any

from tap_jira_flow.simulator.dataset import (
    BACKLOG,
    BLOCKED,
    CODING,
    DONE,
    IN_DEVELOPMENT,
    IN_PROGRESS,
    QA,
    REVIEW,
    SELECTED,
)
from tap_jira_flow.simulator.records import DAY, HOUR, Estimation, Status

REFINEMENT = Status("10010", "In Refinement", "indeterminate")  # In progress by its category, yet before the start.
READY_FOR_QA = Status("10011", "Ready for QA", "new")  # To do by its category, yet after the start.
REOPENED = Status("4", "Reopened", "new")
BUILDING = Status("10012", "Building", "indeterminate")
AWAITING_RELEASE = Status("10013", "Awaiting Release", "indeterminate")
RELEASED = Status("10014", "Released", "done")
OWN_TO_DO = Status("10100", "To Do", "new")  # A team-managed project has its own statuses.
OWN_DOING = Status("10101", "Doing", "indeterminate")
OWN_DONE = Status("10102", "Done", "done")
WAITING_FOR_SUPPORT = Status("10020", "Waiting for support", "new")
WAITING_FOR_CUSTOMER = Status("10021", "Waiting for customer", "indeterminate")
RESOLVED = Status("5", "Resolved", "done")
HOME_ZONE = "Europe/Berlin"
DESK_HOURS = "09:00-17:00"
IMPROVED_DAYS_AGO = 150
_POINTS = [1.0, 2.0, 3.0, 3.0, 5.0, 5.0, 8.0, 0.5, None]
_SECONDS_PER_POINT = 3 * 3600


@dataclass(frozen=True)
class Team:
    name: str
    before: list[Status]  # The first is the backlog.
    work: list[Status]
    done: list[Status]
    pace: float  # Stretches every wait.
    improved_pace: float | None = None  # Since it changed its way of working, `IMPROVED_DAYS_AGO`.
    hours_to_help: float = 6  # The median until it starts on what another team waits for.
    asked_for_help: int = 1  # How often, beside the others.
    is_desk: bool = False
    is_scrum: bool = False
    is_team_managed: bool = False
    estimation: Estimation = "points"
    unused_estimate: Estimation | None = None  # A few of its issues have a value in this field all the same.
    plans_an_epic: bool = False  # Others write an epic's issues as they go.
    blocked: Status | None = None  # Without one, it only flags what is blocked.
    abandons_one_in: Status | None = None  # The first issue that waits there never moves again.
    counts_as_done: Status | None = None  # Its board's last column also holds this.
    sets_resolutions_for_days: int = 10_000  # Earlier ones were set in bulk on that day.
    clears_resolutions: bool = True
    office_shift: int = HOUR  # Added to an instant, it turns the team's week into Monday to Friday in UTC.
    override: dict[str, Any] = field(default_factory=dict)  # What its definitions must say.

    @property
    def statuses(self) -> list[Status]:
        reopened = [] if self.is_team_managed or self.is_desk else [REOPENED]
        blocked = [self.blocked] if self.blocked else []
        return [*self.before, *reopened, *self.work, *blocked, *self.done]

    def estimate(self, rng: random.Random) -> dict[str, Any]:
        """The fields to set. The value may be empty."""
        points = rng.choice(_POINTS)
        if points and self.estimation == "original_estimate":
            return {self.estimation: int(points * _SECONDS_PER_POINT)}
        return {self.estimation: points}

    def stale_estimate(self, rng: random.Random) -> dict[str, Any]:
        is_stale = rng.random() < 0.05
        return {self.unused_estimate: 40.0} if is_stale and self.unused_estimate else {}

    def columns(self) -> dict[str, list[Status]]:
        to_do = [status for status in self.statuses if status in {*self.before, REOPENED}]
        done = [self.counts_as_done, *self.done] if self.counts_as_done else [*self.done]
        columns = {"To Do": to_do}
        for status in self.statuses:
            if status not in {*to_do, *done}:
                name = IN_DEVELOPMENT.name if status is CODING else status.name  # It is renamed later.
                columns[name] = [status]
        return columns | {"Done": done}


TEAMS = {
    "PAY": Team(
        "Payments",
        before=[BACKLOG, REFINEMENT, SELECTED],
        work=[IN_PROGRESS, REVIEW, READY_FOR_QA, QA],
        done=[DONE, RELEASED],
        pace=0.9,
        is_scrum=True,
        blocked=BLOCKED,
        abandons_one_in=BACKLOG,
    ),
    "WEB": Team(
        "Storefront",
        before=[BACKLOG, SELECTED],
        work=[CODING, REVIEW],
        done=[DONE],
        pace=1.5,
        improved_pace=0.7,
        is_scrum=True,
        unused_estimate="other_points",
        clears_resolutions=False,
        abandons_one_in=REOPENED,
    ),
    "APP": Team(
        "Mobile",
        before=[BACKLOG],
        work=[IN_PROGRESS, QA, REVIEW, AWAITING_RELEASE],
        done=[DONE],
        pace=1.1,
        is_scrum=True,
        estimation="original_estimate",
        unused_estimate="points",
        abandons_one_in=REOPENED,
        counts_as_done=AWAITING_RELEASE,
        sets_resolutions_for_days=45,
        override={"finished_by": "status"},
    ),
    "DATA": Team(
        "Insights",
        before=[BACKLOG],
        work=[BUILDING, REVIEW],
        done=[DONE],
        pace=1.3,
        asked_for_help=2,
        blocked=BLOCKED,
        abandons_one_in=BLOCKED,
        sets_resolutions_for_days=0,
        override={"finished_by": "status"},
    ),
    "OPS": Team(
        "Platform",
        before=[OWN_TO_DO],
        work=[OWN_DOING],
        done=[OWN_DONE],
        pace=0.8,
        hours_to_help=200,
        asked_for_help=8,
        is_scrum=True,
        is_team_managed=True,
        unused_estimate="other_points",
        plans_an_epic=True,
        office_shift=DAY + 2 * HOUR,
        override={"started": ["Doing"], "timezone": "Asia/Jerusalem", "working_days": ["Sun-Thu"]},
    ),
    "HELP": Team(
        "Support",
        before=[WAITING_FOR_SUPPORT],
        work=[IN_PROGRESS, WAITING_FOR_CUSTOMER],
        done=[RESOLVED],
        pace=1.0,
        is_desk=True,
        override={"working_hours": DESK_HOURS},
    ),
}
