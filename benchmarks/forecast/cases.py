"""Past Mondays of real projects, each with the weeks before it and what was finished after it."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import NamedTuple

HORIZONS = (4, 12, 26)
CONFIDENCES = (50, 70, 85, 95)
BUSY = "Projects finishing two issues a week or more"
SHORT = "The same, given only 3 to 12 weeks of history"
BATCHED = "The same, closing their work every 2 to 4 weeks"
SLICES = "Issue types and components of a project"
SMALL = "Projects and slices finishing under two a week"
GROUPS = (BUSY, SHORT, BATCHED, SLICES, SMALL)
_TRIALS = 1000


class Case(NamedTuple):
    group: str
    project: str
    past: list[int]
    future: list[int]

    @property
    def recent_pace(self) -> float:
        return mean(self.past[-12:])


def rows_of(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def all_cases() -> Iterator[Case]:
    """The steps between Mondays are odd, so that they fall on every part of a batch."""
    for row in rows_of("throughput.csv"):
        project = row["project"]
        weekly = _weekly_counts(row)
        yield from filter(_is_busy, _cases(BUSY, project, weekly, step=3))
        yield from filter(_is_small, _cases(SMALL, project, weekly, step=5))
        to_shorten = filter(_is_busy, _cases(SHORT, project, weekly, step=5))
        for number, case in enumerate(to_shorten):
            history_weeks = 3 + number % 10
            yield case._replace(past=case.past[-history_weeks:])
        for batch_weeks in 2, 3, 4:
            yield from filter(_is_busy, _cases(BATCHED, project, _batched(weekly, batch_weeks), step=17))
    for row in rows_of("slices.csv"):
        weekly = _weekly_counts(row)
        yield from filter(_is_busy, _cases(SLICES, row["project"], weekly, step=7))
        yield from filter(_is_small, _cases(SMALL, row["project"], weekly, step=11))


def monte_carlo(case: Case) -> Iterator[tuple[int, int, int]]:
    """The usual method's weeks, confidence and issues. It draws each week ahead from the last twelve."""
    chance = random.Random(str(case))
    draws = [chance.choices(case.past[-12:], k=max(HORIZONS)) for _ in range(_TRIALS)]
    futures = [list(accumulate(weekly)) for weekly in draws]
    for weeks in HORIZONS:
        best_first = sorted((future[weeks - 1] for future in futures), reverse=True)
        for confidence in CONFIDENCES:
            yield weeks, confidence, best_first[_TRIALS * confidence // 100 - 1]


def _weekly_counts(row: dict[str, str]) -> list[int]:
    return [int(count) for count in row["resolved_each_week"].split()]


def _cases(group: str, project: str, weekly: list[int], step: int) -> Iterator[Case]:
    for monday in range(12, len(weekly) - max(HORIZONS), step):
        past = weekly[:monday][-52:]
        future = weekly[monday : monday + max(HORIZONS)]
        yield Case(group, project, past, future)


def _batched(weekly: list[int], weeks: int) -> list[int]:
    """Each batch's issues all close in its last week."""
    return [sum(weekly[end - weeks : end]) if end % weeks == 0 else 0 for end in range(1, len(weekly) + 1)]


def _is_busy(case: Case) -> bool:
    return case.recent_pace >= 2


def _is_small(case: Case) -> bool:
    return 0 < case.recent_pace < 2
