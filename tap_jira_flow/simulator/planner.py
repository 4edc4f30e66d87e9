"""What a team takes up next. It works through one epic after another, beside the requests that come in."""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.simulator.cadence import WEEK, Cadence
from tap_jira_flow.simulator.dataset import THINGS, TRIAGE, VERBS
from tap_jira_flow.simulator.records import DAY, Issue, day_of
from tap_jira_flow.simulator.staff import Staff
from tap_jira_flow.simulator.teams import Team
from tap_jira_flow.simulator.timeline import Life, Timeline

COMPONENTS = ["API", "Billing", "User interface"]
_PLANNED_SHARE = 0.5  # Of the issues that a team takes up, those that were written with their epic.
_USUAL_WAIT = 4 * WEEK  # From taking an issue up to finishing it.
_EPIC_VERBS = ["Overhaul", "Simplify", "Rebuild", "Modernise", "Secure"]
_BUGS_RISE_FOR = 30 * WEEK


@dataclass
class _Epic:
    id: int
    backlog: deque[int]  # Not yet taken up.
    children: list[int]


class Planner(Staff):
    def __init__(
        self, timeline: Timeline, rng: random.Random, key: str, team: Team, cadence: Cadence, requests: int
    ) -> None:
        super().__init__(timeline, rng, key, team)
        self._cadence = cadence
        self._interval = (timeline.end - timeline.start) / max(requests, 1) / _PLANNED_SHARE
        self._largest_epic = min(max(requests // 15, 1), 24)  # A large one would swamp a small project.
        self._current: _Epic | None = None
        self._next: _Epic | None = None
        self.shared_epic: int | None = None

    def next_issue(self) -> int:
        if not self._chance(_PLANNED_SHARE):
            return self._write_request()
        if not self._current or not self._current.backlog:
            self._current = self._next or self._write_epic()
            self._next = self._write_epic()
            self._timeline.add(self._see_through(self._current))
        return self._current.backlog.popleft()

    def place(self, issue: Issue) -> dict[str, Any]:
        """The fields that put a request in an epic or version, as grooming does with some."""
        fields: dict[str, Any] = {}
        if not issue.versions and self._chance(0.5):
            fields["versions"] = self._cadence.versions_for(issue.id, self._site.now() + _USUAL_WAIT)
        is_near_launch = self._site.now() > self._timeline.end - 3 * WEEK
        if not issue.parent and self._chance(0.6 if is_near_launch else 0.05):
            fields["parent"] = self.shared_epic
        elif not issue.parent and self._current and self._current.backlog and self._chance(0.15):
            fields["parent"] = self._current.id
            self._current.children.append(issue.id)
        return fields

    def _kind(self, *, stories: float, bugs: float, tasks: float) -> str:
        """Bugs have been crowding out other work, and by the end come four times as readily."""
        risen = max(1 - (self._timeline.end - self._site.now()) / _BUGS_RISE_FOR, 0)
        return self._rng.choices(["Story", "Bug", "Task"], [stories, bugs * (1 + 3 * risen), tasks])[0]

    def _write_request(self) -> int:
        kind = self._kind(stories=4, bugs=3, tasks=2)
        is_urgent = kind == "Bug" and len(self._cadence.sprints) == 2 and self._chance(0.5)
        return self.write(kind, sprints=(self._cadence.sprints[0],) if is_urgent else ())

    def _write_epic(self) -> _Epic:
        id_ = self._create("Epic", summary=f"{self._rng.choice(_EPIC_VERBS)} {self._rng.choice(THINGS)}")
        size = self._rng.randint((self._largest_epic + 1) // 2, self._largest_epic)
        children = [self.write(self._kind(stories=6, bugs=1, tasks=2), parent=id_) for _ in range(size)]
        return _Epic(id_, deque(children), children)

    def write(self, kind: str, **fields: Any) -> int:
        rng = self._rng
        fields["summary"] = f"{rng.choice(VERBS[kind])} {rng.choice(THINGS)}"
        fields["priority"] = rng.choices(["Highest", "High", "Medium", "Low"], [1, 4, 10, 4])[0]
        fields["components"] = tuple(rng.sample(COMPONENTS, rng.choice([0, 1, 1, 2])))
        if self._chance(0.5):
            fields |= self._team.estimate(rng)
        is_old = self._site.now() < self._timeline.end - 300 * DAY
        if is_old and not self._team.is_team_managed and self._chance(0.1):
            fields["status"] = TRIAGE
        return self._create(kind, **fields)

    def _see_through(self, epic: _Epic) -> Life:
        """Most get a due date, from hopeful to generous. Some that miss it get another."""
        self._move(epic.id, self._team.work[0])
        self._choose_versions(epic)
        due = self._expected_at(len(epic.children)) + self._rng.randint(-14, 35) * DAY
        has_due_date = self._chance(0.9)
        if has_due_date:
            self._site.edit(epic.id, due=day_of(due))
        while epic.backlog or self._unfinished(epic):
            yield self._after(60)
            if self._site.now() > due + WEEK:
                due = self._site.now() + 3 * WEEK
                self._cut_stragglers(epic)
                if has_due_date and self._unfinished(epic) and self._chance(0.4):
                    self._site.edit(epic.id, due=day_of(due))
        self._finish(epic.id)

    def _choose_versions(self, epic: _Epic) -> None:
        for turn, id_ in enumerate(epic.backlog, 1):
            versions = self._cadence.versions_for(id_, self._expected_at(turn))
            if versions:
                self._site.edit(id_, versions=versions)

    def _cut_stragglers(self, epic: _Epic) -> None:
        for issue in self._unfinished(epic):
            if issue.id not in epic.backlog and issue.updated < self._site.now() - 3 * WEEK:
                self._site.edit(issue.id, parent=None)

    def _expected_at(self, turn: int) -> int:
        return self._site.now() + int(turn * self._interval) + _USUAL_WAIT

    def _unfinished(self, epic: _Epic) -> list[Issue]:
        issues = map(self._issue, epic.children)
        return [issue for issue in issues if issue.parent == epic.id and not self._is_done(issue.id)]
