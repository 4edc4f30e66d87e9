"""The support desk: customers' requests, answered in office hours and against targets."""

from __future__ import annotations

import random
from datetime import datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from tap_jira_flow.simulator import teams
from tap_jira_flow.simulator.dataset import IN_PROGRESS, THINGS
from tap_jira_flow.simulator.records import DAY, HOUR
from tap_jira_flow.simulator.staff import STAFF, Staff
from tap_jira_flow.simulator.timeline import Life, Timeline
from tap_jira_flow.simulator.work import Project

_ZONE = ZoneInfo(teams.HOME_ZONE)
_OPENS, _CLOSES = map(time.fromisoformat, teams.DESK_HOURS.split("-"))
_SUMMARIES = {"Incident": "Customers cannot use {}", "Request": "Change the settings of {}", "Question": "Help with {}"}
# By priority: its share of the requests, and the median office hours until work starts and of the work itself.
_PRIORITIES = {"Highest": (12, 0.3, 3.0), "High": (23, 0.6, 5.0), "Medium": (45, 0.8, 7.0), "Low": (20, 1.0, 8.0)}
_STANDARD_HOURS = 24
# The office hours that today's difficult requests have taken: two are about to miss their target, and one has.
_DIFFICULT_HOURS = [share * _STANDARD_HOURS for share in (0.84, 0.91, 1.3)]
_SHORT_STAFFED_DAYS_AGO = range(70, 105)


def targets(projects: list[str]) -> list[dict[str, Any]]:
    def resolution(priorities: list[str], within: str) -> dict[str, Any]:
        paused_in = [teams.WAITING_FOR_CUSTOMER.name]
        return {"priorities": priorities, "clock": "lead", "within": within, "paused_in": paused_in}

    urgent, *others = _PRIORITIES
    by_name = {
        "First response": {"clock": "start", "within": "2h"},
        "Urgent requests": resolution([urgent], "8h"),
        "Other requests": resolution(others, f"{_STANDARD_HOURS // 8}d"),
    }
    return [{"name": name, "projects": [*projects], **target} for name, target in by_name.items()]


def office_hours_from(at: int, hours: float) -> int:
    """The instant at which the desk has been open for `hours` since `at`. Negative hours go back."""
    direction = 1 if hours > 0 else -1
    left = int(abs(hours) * HOUR)
    day = datetime.fromtimestamp(at / 1000, _ZONE).date()
    while True:
        opens, closes = (int(datetime.combine(day, each, _ZONE).timestamp() * 1000) for each in (_OPENS, _CLOSES))
        since = min(max(at, opens), closes)
        available = closes - since if hours > 0 else since - opens
        if day.isoweekday() <= 5:
            if left < available:
                return since + direction * left
            left -= available
        day += timedelta(days=direction)


class Desk(Staff):
    def __init__(self, timeline: Timeline, rng: random.Random, key: str, team: teams.Team, requests: int) -> None:
        super().__init__(timeline, rng, key, team)
        self._requests = requests

    def begin(self, developers: list[Project]) -> None:
        self._site.workflows[self._key] = self._team.statuses
        self._site.add_board(self._key, "kanban", self._team.columns())
        self._timeline.add(self._arrivals(developers))
        for hours in _DIFFICULT_HOURS:
            self._timeline.add(self._difficult_request(), office_hours_from(self._timeline.end, -hours))

    def _arrivals(self, developers: list[Project]) -> Life:
        """A third come at any hour of the week."""
        times = [self._rng.randrange(self._timeline.start, self._timeline.end) for _ in range(self._requests)]
        for at in sorted(at if self._chance(0.33) else self._in_office(at) for at in times):
            yield at
            self._timeline.add(self._request(developers))

    def _request(self, developers: list[Project]) -> Life:
        priority = self._rng.choices([*_PRIORITIES], [share for share, *_ in _PRIORITIES.values()])[0]
        _, hours_to_start, hours_of_work = _PRIORITIES[priority]
        id_ = self._receive(priority)
        yield self._after_office_hours(hours_to_start)
        self._take_up(id_)
        if self._chance(0.4):
            yield self._after_office_hours(0.5)
            self._move(id_, teams.WAITING_FOR_CUSTOMER)
            yield self._after(30)
            if self._chance(0.08):  # No answer came.
                yield office_hours_from(self._site.now(), 16)
                self._finish(id_)
                return
            self._move(id_, IN_PROGRESS)
        if self._issue(id_).type == "Incident" and self._chance(0.05 if priority == "Highest" else 0.2):
            yield from self._escalate(id_, self._rng.choice(developers))
        yield self._after_office_hours(hours_of_work)
        self._finish(id_)

    def _difficult_request(self) -> Life:
        id_ = self._receive("Medium")
        yield office_hours_from(self._site.now(), 1)
        self._take_up(id_)

    def _receive(self, priority: str) -> int:
        kind = "Incident" if priority == "Highest" else self._rng.choice([*_SUMMARIES])
        return self._create(kind, summary=_SUMMARIES[kind].format(self._rng.choice(THINGS)), priority=priority)

    def _take_up(self, id_: int) -> None:
        self._site.edit(id_, status=IN_PROGRESS, assignee=self._rng.choice(STAFF))

    def _escalate(self, id_: int, developers: Project) -> Life:
        bug = developers.take_on("Bug")
        self._site.link(bug, id_)
        self._site.edit(id_, is_flagged=True)
        yield from self._wait_for(bug)
        self._site.edit(id_, is_flagged=False)

    def _after_office_hours(self, median: float) -> int:
        is_short_staffed = (self._timeline.end - self._site.now()) // DAY in _SHORT_STAFFED_DAYS_AGO
        hours = median * (2 if is_short_staffed else 1) * self._rng.lognormvariate(0, 0.7)
        return office_hours_from(self._site.now(), hours)
