"""What goes on in one of the company's projects: the lives of its issues."""

from __future__ import annotations

import random
from collections import deque
from typing import Any

from tap_jira_flow.simulator import teams
from tap_jira_flow.simulator.cadence import WEEK, Cadence
from tap_jira_flow.simulator.dataset import THINGS, TRIAGE
from tap_jira_flow.simulator.planner import COMPONENTS, Planner
from tap_jira_flow.simulator.records import DAY, HOUR, day_of
from tap_jira_flow.simulator.staff import STAFF, Staff
from tap_jira_flow.simulator.timeline import Life, Timeline

_LABELS = ["customer", "security", "tech-debt"]
_PLANNED_ISSUES = 40


class Project(Staff):
    def __init__(self, timeline: Timeline, rng: random.Random, key: str, team: teams.Team, requests: int) -> None:
        super().__init__(timeline, rng, key, team)
        self._requests = requests
        self.newest_issues: deque[int] = deque(maxlen=10)
        self._cadence = Cadence(timeline, rng, key, team)
        self._planner = Planner(timeline, rng, key, team, self._cadence, requests)
        self._has_abandoned = False
        self._helpers: list[Project] = []  # Each as many times as it is asked.

    def begin(self, shared_epic: int, neighbours: list[Project]) -> None:
        self._helpers = [each for each in neighbours if each is not self for _ in range(each._team.asked_for_help)]
        self._planner.shared_epic = shared_epic
        self._site.workflows[self._key] = self._team.statuses
        for name in COMPONENTS:
            self._site.components[self._key].id(name)
        if self._team.is_team_managed:
            self._site.team_managed.add(self._key)
        self._timeline.add(self._cadence.board())
        self._timeline.add(self._cadence.releases())
        self._timeline.add(self._arrivals())
        if self._team.plans_an_epic and self._requests >= 6 * _PLANNED_ISSUES:  # It would swamp a small project.
            self._timeline.add(self._planned_epic(), self._timeline.end - 12 * WEEK)
        if self._team.sets_resolutions_for_days:
            self._timeline.add(self._resolve_in_bulk())

    def take_on(self, kind: str) -> int:
        """An issue that another team waits for."""
        id_ = self._planner.write(kind, status=self._team.before[0])
        self._timeline.add(self._help(id_))
        return id_

    def _help(self, id_: int) -> Life:
        yield self._after(self._team.hours_to_help)
        self._site.edit(id_, assignee=self._rng.choice(STAFF))
        if len(self._cadence.sprints) == 2:
            self._site.move_to_sprint(id_, self._cadence.sprints[0])
        for status in self._team.work:
            self._move(id_, status)
            yield self._after(30 / len(self._team.work))
        self._finish(id_)

    def _arrivals(self) -> Life:
        times = (self._rng.randrange(self._timeline.start, self._timeline.end) for _ in range(self._requests))
        for at in sorted(map(self._in_office, times)):
            yield at
            self._timeline.add(self._request())

    def _resolve_in_bulk(self) -> Life:
        if self._sets_resolutions():
            return
        yield self._timeline.end - self._team.sets_resolutions_for_days * DAY
        for issue in list(self._site.issues.values()):
            if issue.project == self._key and self._is_done(issue.id):
                self._site.edit(issue.id, resolution="Done")

    def _planned_epic(self) -> Life:
        """All its issues are written on its first day, and one is started every three days."""
        due = day_of(self._site.now() + 19 * WEEK)
        epic = self._create("Epic", summary="Move to the new data centre", status=self._team.work[0], due=due)
        summaries = [f"Migrate {self._rng.choice(THINGS)}" for _ in range(_PLANNED_ISSUES)]
        for id_ in [self._create("Task", summary=summary, parent=epic) for summary in summaries]:
            yield self._site.now() + 3 * DAY
            self._timeline.add(self._work(id_), self._in_office(self._site.now()))

    def _request(self) -> Life:
        """A standard issue, from when the team takes it up."""
        team = self._team
        id_ = self._planner.next_issue()
        self.newest_issues.append(id_)
        if self._issue(id_).status is TRIAGE:
            yield self._after(20)
            self._move(id_, team.before[0])
        if not self._issue(id_).sprints:
            yield from self._groom(id_)
            if self._chance(0.08):
                yield from self._discard(id_)
                return
            yield from self._plan(id_)
        if self._chance(0.03):
            yield from self._park(id_)
        yield from self._work(id_)
        if self._chance(0.07):
            yield from self._reopen(id_)
        for status in team.done[1:]:
            yield self._after(120)
            self._move(id_, status, keeps_resolution=True)

    def _groom(self, id_: int) -> Life:
        yield self._after(60)
        issue = self._issue(id_)
        fields: dict[str, Any] = {"labels": self._rng.sample(_LABELS, self._rng.choice([0, 0, 1, 2]))}
        fields |= self._team.stale_estimate(self._rng)
        if getattr(issue, self._team.estimation) is None:
            fields |= self._team.estimate(self._rng)
        self._site.edit(id_, **fields, **self._planner.place(issue))
        for status in self._team.before[1:]:
            yield self._after(40)
            if self._chance(0.9):
                self._move(id_, status)

    def _discard(self, id_: int) -> Life:
        if self._cadence.sprints and self._chance(0.4):  # Planned, and perhaps closed before its sprint starts.
            self._site.move_to_sprint(id_, self._cadence.sprints[-1])
        yield self._after(100)
        resolution = self._rng.choice(["Won't Do", "Won't Do", "Duplicate"])
        if resolution == "Duplicate" and self.newest_issues[0] != id_:
            self._site.link(id_, self.newest_issues[0], "Duplicate")
        self._finish(id_, resolution)

    def _plan(self, id_: int) -> Life:
        """Most work is committed to, some is added to the running sprint, and some is taken out again."""
        if len(self._cadence.sprints) < 2:
            yield self._after(40)
            return
        if self._chance(0.12):
            self._site.move_to_sprint(id_, self._cadence.sprints[0])
            yield self._after(10)
            return
        self._site.move_to_sprint(id_, self._cadence.sprints[1])
        yield self._in_office(self._cadence.next_sprint_at + HOUR + self._rng.randrange(4 * DAY))
        if self._chance(0.08):
            self._site.move_to_sprint(id_, None)
            yield self._after(100)
            yield from self._plan(id_)

    def _park(self, id_: int) -> Life:
        """Started and put back."""
        self._move(id_, self._team.work[0])
        yield self._after(50)
        self._move(id_, self._team.before[0])
        self._site.move_to_sprint(id_, None)
        yield from self._linger(id_, 200, 0)
        yield from self._plan(id_)

    def _work(self, id_: int) -> Life:
        first, *rest = self._team.work
        self._site.edit(id_, assignee=self._rng.choice(STAFF))
        if not rest or self._chance(0.98):
            self._move(id_, first)
        for _ in range(self._rng.choices([0, 2, 3], [82, 10, 8])[0]):
            self._timeline.add(self._subtask(id_))
        yield from self._develop(id_)
        while rest and self._chance(0.15):  # Sent back.
            self._move(id_, rest[0])
            yield self._after(10)
            self._move(id_, first)
            yield self._after(12)
        for status in rest:
            if self._chance(0.92):
                self._move(id_, status)
                yield from self._linger(id_, 18, 0.002)
        self._finish(id_)

    def _develop(self, id_: int) -> Life:
        yield self._after(16)
        if self._chance(0.12):
            self._site.edit(id_, **self._team.estimate(self._rng))
        if self._chance(0.16):
            yield from self._block(id_)
        person = self._issue(id_).assignee or STAFF[0]
        for _ in range(self._rng.choices([0, 1, 3, 24], [65, 20, 14, 1])[0]):
            yield self._after(2)
            self._site.log_work(id_, self._rng.randint(1, 8) * 1800, person)
            self._site.comment(id_, "Making progress.", person)
        yield self._after(16)

    def _block(self, id_: int) -> Life:
        """By a flag, a status or both. Most wait for another team, and a few link to an issue of their own."""
        resumed = self._issue(id_).status
        status = self._team.blocked if self._chance(0.7) else None
        helper = self._rng.choice(self._helpers) if self._helpers and self._chance(0.6) else None
        blocker = helper.take_on("Task") if helper else self._rng.choice(self.newest_issues)
        link = self._site.link(blocker, id_) if helper or (blocker != id_ and self._chance(0.3)) else None
        if not status or self._chance(0.5):
            self._site.edit(id_, is_flagged=True)
            yield self._after(20)
        if status:
            self._move(id_, status)
        yield from self._wait_for(blocker) if helper else self._linger(id_, 50, 0.03)
        if status:
            self._move(id_, resumed)
        if self._issue(id_).is_flagged:
            self._site.edit(id_, is_flagged=False)
        if link and self._chance(0.1 if helper else 0.7):
            self._site.unlink(link)

    def _subtask(self, parent: int) -> Life:
        kind = "Subtask" if self._team.is_team_managed else "Sub-task"
        summary = self._rng.choice(["Write the tests", "Update the docs", "Migrate the data"])
        id_ = self._create(kind, summary=summary, parent=parent, sprints=self._issue(parent).sprints[-1:])
        yield self._after(6)
        self._move(id_, self._team.work[0])
        yield self._after(5)
        self._finish(id_)

    def _reopen(self, id_: int) -> Life:
        team = self._team
        yield self._after(100)
        self._move(id_, team.before[0] if team.is_team_managed else teams.REOPENED)
        yield from self._linger(id_, 60, 0.05)
        self._move(id_, team.work[0])
        yield self._after(20)
        self._finish(id_)

    def _linger(self, id_: int, median_hours: float, forgotten_share: float) -> Life:
        """Forgotten work waits for weeks. The one issue that the team abandons leaves its plans and waits for good."""
        if self._issue(id_).status == self._team.abandons_one_in and not self._has_abandoned:
            self._has_abandoned = True
            yield self._after(500)
            self._site.move_to_sprint(id_, None)
            if self._issue(id_).parent or self._issue(id_).versions:
                self._site.edit(id_, parent=None, versions=[])
            yield self._timeline.end
        yield self._after(500 if self._chance(forgotten_share) else median_hours)
