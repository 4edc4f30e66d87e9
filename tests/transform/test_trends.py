"""Limits and verdicts on random sites, against a plain calculation."""

import math
import random
from datetime import timedelta
from itertools import pairwise, product
from statistics import fmean

import pytest
from builders import at, issue, rows, transform
from extracts import store

FIRST_MONDAY = at("02-02 00:00")
SLICES = list(product([None, "A", "B", "C"], [None, "Red", "Blue"]))


def random_work(rng, weeks):
    """As (project, team, week, lead, cycle). Times tie, a project begins late, and the last weeks differ."""
    work = []
    for project, first_week, pace in ("A", 0, 9), ("B", 0, 1), ("C", weeks // 5, 6):
        for week in range(first_week, weeks + 1):
            factor = {"A": 2.5, "B": 1, "C": 0.2}[project] if week >= weeks - 4 else 1
            for _ in range(round(rng.uniform(0.3, 1.7) * pace * factor)):
                cycle = round(rng.lognormvariate(1, 0.6) * 2 / factor) / 2
                timed = cycle if rng.random() < 0.85 else None
                work.append((project, rng.choice(["Red", "Red", "Blue"]), week, cycle + rng.randint(1, 3), timed))
    return work


def as_issue(number, project, team, week, lead, cycle):
    closed = FIRST_MONDAY + timedelta(weeks=week, hours=12)
    start = () if cycle is None else (closed - timedelta(days=cycle), "Doing")
    return issue(f"{project}-{number}", closed - timedelta(days=lead), *start, closed, "Done", closed=closed, team=team)


def nearest_rank(times, level):
    rank = math.ceil(len(times) * level / 100)
    return sorted(times)[rank - 1] if 1 < rank < len(times) else None


def limits(points, is_count):
    """`points` are (week, issues, value)."""
    if len(points) < 8:
        return [(*point, None, None, None) for point in points]
    shift, root, least = (3 / 8, 2, 0.5) if is_count else (0, 3, 0.01)
    levels = [(value + shift) ** (1 / root) for *_, value in points]
    deviation = max(fmean(abs(one - other) for one, other in pairwise(levels)) / 1.128, least)
    usual = fmean(issues for _, issues, _ in points)
    found = []
    for week, issues, value in points:
        reach = 3 * deviation * (1 if is_count or issues > usual else math.sqrt(usual / issues))
        lower, upper = (max(max(fmean(levels) + side * reach, 0) ** root - shift, 0) for side in (-1, 1))
        found.append((week, issues, value, lower, upper, not lower <= value <= upper))
    return found


def trend(weekly, first_week, is_count):
    weeks = range(first_week, len(weekly))
    stretches = math.ceil(len(weeks) / 26)
    for stretch in range(stretches):
        own = [week for place, week in enumerate(weeks) if place * stretches // len(weeks) == stretch]
        values = [len(weekly[week]) if is_count else nearest_rank(weekly[week], 50) for week in own]
        points = [
            (week, len(weekly[week]), value) for week, value in zip(own, values, strict=True) if value is not None
        ]
        yield from limits(points, is_count)


def verdict(weekly, level):
    """Of the last four weeks against the four before. With no level, of throughput."""
    sides = weekly[-8:-4], weekly[-4:]
    times = [[time for week in side for time in week] for side in sides]
    before, after = (nearest_rank(each, level) if level else len(each) / 4 for each in times)
    if before is None or after is None:
        return "too_few"
    marks = [[[len(week)] for week in side] for side in sides]
    if level:
        bar = nearest_rank(times[0] + times[1], level)
        marks = [[[(time > bar) + (time == bar) / 2 for time in week] for week in side if week] for side in sides]
    flat = [[mark for week in side for mark in week] for side in marks]
    rate = fmean(flat[0] + flat[1])
    if min(map(len, marks)) < 3 or rate * min(map(len, flat)) < 3:
        return "too_few"
    freedom = len(marks[0]) + len(marks[1]) - 2
    between = sum(len(week) * (fmean(week) - fmean(flat[side])) ** 2 for side in (0, 1) for week in marks[side])
    squared_gap = (fmean(flat[0]) - fmean(flat[1])) ** 2 / (1 / len(flat[0]) + 1 / len(flat[1]))
    variance = rate * (1 - rate) if level else rate
    if before == after or squared_gap <= max(4 * variance, (2 + 3 / freedom) ** 2 * between / freedom):
        return "steady"
    return "better" if (after < before if level else after > before) else "worse"


@pytest.mark.parametrize(("seed", "weeks"), [pytest.param(1, 10, marks=pytest.mark.slow), (2, 31)])
def test_limits_and_verdicts_equal_a_plain_calculation(seed, weeks):
    work = random_work(random.Random(seed), weeks)
    synced_at = FIRST_MONDAY + timedelta(weeks=weeks, days=2)  # The last week is partial, and must count for nothing.
    store(*(as_issue(number, *each) for number, each in enumerate(work)), covered=(FIRST_MONDAY, synced_at))
    transform(working_days=["Mon-Sun"])
    week = "(week_start - date '2026-02-02') // 7"
    trends = rows(
        f"select project_key, team, measure, {week}, issues, value, lower_limit, upper_limit, is_signal"
        " from flow_trends order by week_start"
    )
    verdicts = {row[:3]: row[3] for row in rows("select project_key, team, measure, verdict from flow_changes")}
    for project, team in SLICES:
        own = [each for each in work if project in {None, each[0]} and team in {None, each[1]} and each[2] < weeks]
        for name, column in ("throughput", 3), ("lead", 3), ("cycle", 4):
            weekly = [[each[column] for each in own if each[2] == n and each[column] is not None] for n in range(weeks)]
            levels = {name: None} if name == "throughput" else {f"{name}_p50": 50, f"{name}_p85": 85}
            expected = trend(weekly, min((each[2] for each in own), default=weeks), name == "throughput")
            found = [row[3:] for row in trends if row[:3] == (project, team, next(iter(levels)))]
            assert found == [pytest.approx(row) for row in expected]
            for measure, level in levels.items():
                assert verdicts.get((project, team, measure), "too_few") == verdict(weekly, level)
    assert set(verdicts.values()) == {"better", "worse", "steady", "too_few"}
    assert weeks < 26 or {row[-1] for row in trends} >= {True, False}
