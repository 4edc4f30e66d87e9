"""A project's regular events: sprints and releases."""

from __future__ import annotations

import itertools
import random
from collections import deque

from tap_jira_flow.simulator.records import DAY, HOUR, Issue, Sprint, Version
from tap_jira_flow.simulator.teams import Team
from tap_jira_flow.simulator.timeline import Life, Timeline

WEEK = 7 * DAY
_FORTNIGHT = 2 * WEEK
_RELEASE_DAYS = 63


class Cadence:
    def __init__(self, timeline: Timeline, rng: random.Random, key: str, team: Team) -> None:
        self._timeline = timeline
        self._site = timeline.site
        self._rng = rng
        self._key = key
        self._team = team
        self._versions: dict[Version, set[int]] = {}  # The next two, each with the issues that were put in it.
        self.sprints: deque[Sprint] = deque(maxlen=2)  # The active one, if any, and the next.
        self.next_sprint_at = 0

    def board(self) -> Life:
        kind = "scrum" if self._team.is_scrum else "kanban"
        board = self._site.add_board(self._key, kind, self._team.columns())
        board.estimation = self._team.estimation
        if kind == "kanban":
            return
        # Fortnights that begin on the week's first morning, such that the last is four to ten days old.
        thursday = (self._timeline.end - 8 * DAY) // WEEK * WEEK  # As was the first day of 1970.
        last_monday = thursday + 4 * DAY + 9 * HOUR
        self.next_sprint_at = self._timeline.start + (last_monday - self._timeline.start) % _FORTNIGHT
        self.sprints.append(self._site.add_sprint(board, f"{self._team.name} 1"))
        for number in itertools.count(2):
            yield self.next_sprint_at - self._rng.randrange(HOUR)
            if len(self.sprints) == 2:
                self._site.close_sprint(self.sprints[0], carry_to=self.sprints[1])
            yield self.next_sprint_at + self._rng.randrange(HOUR)
            self._site.start_sprint(self.sprints[-1])
            self.sprints.append(self._site.add_sprint(board, f"{self._team.name} {number}"))
            self.next_sprint_at += _FORTNIGHT

    def releases(self) -> Life:
        """A version waits a little for its last issues. Then those that are moving go on to the next."""
        days = self._rng.randrange(_RELEASE_DAYS // 2, _RELEASE_DAYS * 3 // 2)
        self._add_version(0, days)
        for number in itertools.count(1):
            self._add_version(number, days + number * _RELEASE_DAYS)
            version, following = self._versions
            yield version.release
            if len(self._unfinished(version)) > 2:
                yield version.release + self._rng.randint(2, 12) * DAY
            for issue in self._unfinished(version):
                is_moving = issue.updated > self._site.now() - 30 * DAY
                self._site.edit(issue.id, versions=self._noted(issue.id, following) if is_moving else ())
            version.is_released = True
            del self._versions[version]

    def versions_for(self, id_: int, expected_at: int) -> tuple[Version, ...]:
        """The first that is due after the issue is expected, if one is planned that far ahead."""
        version = next((each for each in self._versions if each.release > expected_at), None)
        return self._noted(id_, version) if version else ()

    def _add_version(self, number: int, days_from_start: int) -> None:
        version = self._site.add_version(self._key, f"{self._team.name} 1.{number}")
        version.release = self._timeline.start + days_from_start * DAY
        self._versions[version] = set()

    def _noted(self, id_: int, version: Version) -> tuple[Version]:
        self._versions[version].add(id_)
        return (version,)

    def _unfinished(self, version: Version) -> list[Issue]:
        issues = (self._site.issues[id_] for id_ in sorted(self._versions[version]))
        return [issue for issue in issues if version in issue.versions and issue.status.category != "done"]
