"""What all of a project's people do alike: the small edits, by the team's habits and in its office hours."""

from __future__ import annotations

import random
from typing import Any

from tap_jira_flow.simulator.dataset import PEOPLE, in_office_hours
from tap_jira_flow.simulator.records import DAY, HOUR, Issue, Status
from tap_jira_flow.simulator.teams import IMPROVED_DAYS_AGO, Team
from tap_jira_flow.simulator.timeline import Life, Timeline

STAFF = [person for person in PEOPLE if person]


class Staff:
    def __init__(self, timeline: Timeline, rng: random.Random, key: str, team: Team) -> None:
        self._timeline = timeline
        self._site = timeline.site
        self._rng = rng
        self._key = key
        self._team = team

    def _create(self, kind: str, **fields: Any) -> int:
        fields.setdefault("status", self._team.before[0])
        return self._site.create(self._key, type=kind, team=self._team.name, **fields).id

    def _move(self, id_: int, status: Status, *, keeps_resolution: bool = False) -> None:
        issue = self._issue(id_)
        status = self._site.status(status.id)
        if keeps_resolution or not self._team.clears_resolutions:
            self._site.edit(id_, status=status, resolution=issue.resolution, resolved=issue.resolved)
        else:
            self._site.edit(id_, status=status)

    def _finish(self, id_: int, resolution: str = "Done") -> None:
        self._site.edit(id_, status=self._team.done[0], resolution=resolution if self._sets_resolutions() else None)

    def _sets_resolutions(self) -> bool:
        return self._site.now() > self._timeline.end - self._team.sets_resolutions_for_days * DAY

    def _issue(self, id_: int) -> Issue:
        return self._site.issues[id_]

    def _is_done(self, id_: int) -> bool:
        return self._issue(id_).status.category == "done"

    def _wait_for(self, id_: int) -> Life:
        while not self._is_done(id_):
            yield self._after(8)

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _after(self, median_hours: float) -> int:
        has_improved = self._site.now() > self._timeline.end - IMPROVED_DAYS_AGO * DAY
        pace = (has_improved and self._team.improved_pace) or self._team.pace
        hours = median_hours * pace * self._rng.lognormvariate(0, 0.8)
        return self._in_office(self._site.now() + int(hours * HOUR))

    def _in_office(self, at: int) -> int:
        return in_office_hours(self._rng, at + self._team.office_shift) - self._team.office_shift
