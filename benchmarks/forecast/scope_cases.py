"""Past Mondays of epics and versions, each with the weeks before it and the year after it."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from statistics import geometric_mean
from typing import NamedTuple

from cases import rows_of

OVER_A_YEAR = 53
SIMULATED = "Simulated epics that never linger"
_NEVER = 1_000_000


class Issue(NamedTuple):
    created_week: int
    resolved_week: int


class Case(NamedTuple):
    """The cases of one `fold` are left out of the fit together."""

    group: str
    fold: str
    kind: str
    scope: str
    issues: list[Issue]
    monday: int

    def open_on(self, monday: int) -> list[Issue]:
        return [issue for issue in self.issues if issue.created_week < monday <= issue.resolved_week]

    @property
    def remaining(self) -> list[Issue]:
        return self.open_on(self.monday)

    @property
    def most_issues(self) -> int:
        return math.ceil(len(self.remaining) * 4 / 5)

    @property
    def typical_age_weeks(self) -> float:
        """As in `int_forecast_open_scopes`, with each issue created in the middle of its week."""
        ages = [self.monday - issue.created_week - 0.5 for issue in self.remaining]
        return geometric_mean(age + 1 for age in ages)

    def weeks_until_empty(self) -> int:
        empty_weeks = (weeks for weeks in range(1, OVER_A_YEAR) if not self.open_on(self.monday + weeks))
        return next(empty_weeks, OVER_A_YEAR)

    def weeks_for(self, count: int) -> int:
        """Until so many of the issues that remain now are resolved."""
        resolved_weeks = sorted(issue.resolved_week for issue in self.remaining)
        return min(resolved_weeks[count - 1] - self.monday + 1, OVER_A_YEAR)


def all_cases() -> Iterator[Case]:
    """Only a Monday with a whole year on record after it counts, so every date given is known to hold or fail."""
    for row in rows_of("scopes.csv"):
        scope = f"{row['project']} {row['name']}"
        is_epic = row["kind"] == "epic"
        # Nearly all the epics are of one project, so they are left out one by one.
        fold = scope if is_epic else row["project"]
        issues = [_issue(text) for text in row["issues"].split()]
        case = Case(f"{row['site']} {row['kind']}s", fold, row["kind"], scope, issues, 0)
        yield from _mondays(case, range(0, int(row["weeks_on_record"]) - 52, 1 if is_epic else 3))
    for seed in range(100):
        case = Case(SIMULATED, SIMULATED, "epic", str(seed), _tidy_issues(random.Random(seed)), 0)
        yield from _mondays(case, range(52))


def _issue(text: str) -> Issue:
    created, resolved = text.split(":")
    return Issue(int(created), int(resolved or _NEVER))


def _mondays(case: Case, mondays: range) -> Iterator[Case]:
    """Those with work left, and with something finished in the last four weeks, without which there is no forecast."""
    resolved_weeks = {issue.resolved_week for issue in case.issues}
    for monday in mondays:
        if resolved_weeks.intersection(range(monday - 4, monday)) and case.open_on(monday):
            yield case._replace(monday=monday)


def _tidy_issues(chance: random.Random) -> list[Issue]:
    """Planned at once, and finished at random moments at a pace that never changes."""
    pace = chance.choice([1, 2, 3, 5, 8])
    issues = []
    week = 1.0
    for _ in range(pace * chance.randint(8, 26)):
        week += chance.expovariate(pace)
        issues.append(Issue(0, int(week)))
    return issues
