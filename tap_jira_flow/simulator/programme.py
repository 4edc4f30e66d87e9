"""A programme as old as the site: one epic and one version, both still open, that keep taking in existing issues."""

from __future__ import annotations

import random
from collections.abc import Sequence

from tap_jira_flow.simulator.dataset import IN_PROGRESS
from tap_jira_flow.simulator.records import DAY, Issue, day_of
from tap_jira_flow.simulator.timeline import Life, Timeline

SUMMARY = "Replace the payment gateway"
VERSION = "New gateway"


class Programme:
    """The epic is written in `first_project` and later moves, so that histories name it by two keys."""

    def __init__(self, timeline: Timeline, rng: random.Random, first_project: str, project: str) -> None:
        self._timeline = timeline
        self._site = timeline.site
        self._rng = rng
        self._project = project
        self._version = self._site.add_version(project, VERSION, (timeline.end - timeline.start) // DAY + 45)
        due = day_of(self._version.release)
        self._epic = self._site.create(first_project, IN_PROGRESS, type="Epic", summary=SUMMARY, due=due).id

    def move(self) -> Life:
        yield self._timeline.end - 200 * DAY
        self._site.edit(self._epic, project=self._project)

    def grow(self, newest_issues: Sequence[int]) -> Life:
        """Each week one issue joins, and a few are taken out again. The last planning takes in all that it can."""
        last_planning = self._timeline.end - DAY
        for at in range(self._timeline.start, last_planning, 7 * DAY):
            yield at
            for issue in self._unplanned(newest_issues)[:1]:
                self._join(issue)
                if self._rng.random() < 0.1:
                    self._timeline.add(self._leave(issue.id))
        yield last_planning
        for issue in self._unplanned(newest_issues):
            self._join(issue)

    def _unplanned(self, ids: Sequence[int]) -> list[Issue]:
        issues = [self._site.issues[id_] for id_ in ids]
        return [issue for issue in issues if not issue.parent and issue.status.category != "done"]

    def _join(self, issue: Issue) -> None:
        self._site.edit(issue.id, parent=self._epic, versions=[self._version])

    def _leave(self, id_: int) -> Life:
        yield self._site.now() + 3 * DAY
        self._site.edit(id_, parent=None, versions=[])
