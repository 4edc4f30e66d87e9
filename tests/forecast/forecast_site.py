"""A hand-made site with a project for each case. It was last synced on Monday 7 December 2026, at 06:00."""

import itertools
import random
from datetime import timedelta

from builders import at, change, issue

MONDAY = at("12-07 00:00")
COVERED = ("01-05 00:00", "12-07 06:00")
DEFINITIONS = {
    "exclude_resolutions": ["Won't Do"],
    "overrides": [
        {"projects": ["XMAS"], "holidays": ["2026-12-24", "2026-12-25", *(f"2026-11-{day}" for day in range(23, 28))]},
        {"projects": ["PLAN"], "holidays": ["2026-12-25"]},
        {"teams": ["Haifa"], "timezone": "Asia/Jerusalem", "working_days": ["Sun-Thu"]},
    ],
}
_numbers = itertools.count(100)


def noon(weeks_ago, weekday=0):
    return MONDAY + timedelta(weeks=-weeks_ago, days=weekday, hours=12)


def finished(project, weekly, created=None, **columns):
    """Issues finished from Monday to Thursday of each week. The last count is last week's."""
    for weeks_ago, count in enumerate(reversed(weekly), 1):
        for number in range(count):
            closed = noon(weeks_ago, number % 4)
            started = closed - timedelta(hours=1)
            key = f"{project}-{next(_numbers)}"
            yield issue(key, created or started, started, "Doing", closed, "Done", closed=closed, **columns)


def waiting(project, created, count, **columns):
    return [issue(f"{project}-{next(_numbers)}", created, **columns) for _ in range(count)]


def slices():
    yield from finished("STEADY", [10] * 20, team="Red Team")
    yield from finished("STEADY", [0, 0, 30], team="Red Team", resolution="Won't Do")
    yield from finished("STEADY", [0, 0, 30], team="Red Team", issue_level="subtask")
    yield from finished("XMAS", [10] * 18 + [0, 10])
    yield from finished("MIXED", [5] * 20, team="Haifa")
    yield from finished("MIXED", [15] * 20, team="O'Neill")
    yield from finished("YOUNG", [10] * 3)
    yield from finished("TODO", [10] * 3)
    yield from waiting("TODO", noon(12), 1)
    yield from finished("STRAY", [1] + [0] * 9 + [10] * 3)
    yield from finished("REVIVED", [10] * 4 + [0] * 30 + [10] * 3)
    yield from finished("BULK", [10] * 18 + [200, 10])
    yield from finished("MONTHLY", [0, 0, 0, 40] * 6)
    yield from finished("UNEVEN", ([2] * 4 + [18] * 4) * 3)
    yield from finished("NEW", [10] * 2)
    yield from finished("FEW", [1, 1, 1, 1])
    yield from finished("DORMANT", [10] * 4 + [0] * 13)
    yield from finished("OLD", [10] + [0] * 60)
    yield from waiting("IDLE", noon(12), 3)
    yield from finished("LONG", [5] * 48)
    yield from finished("FADING", [round(30 * 0.95**week) for week in range(48)])
    yield from finished("RARE", [1, 0, 0] * 16)
    for seed in range(12):
        chance = random.Random(seed)
        weekly = chance.choices([0, 0, 0, 1, 1, 2, 5, 15], k=chance.randint(3, 20))
        yield from finished(f"RANDOM{seed}", weekly, kind=chance.choice(["Story", "Bug"]))


def scopes():
    """The first four epics each finish 4 issues a week and have 12 left, beside 40 a week of other work."""
    planned = noon(9)
    yield from finished("PLAN", [40] * 8)
    for epic in "PLAN-1", "PLAN-2", "PLAN-3":
        yield issue(epic, planned, issue_level="epic", summary=f"Epic number {epic[-1]}")
    in_version = {"fix_version_ids": ["7"], "fix_versions": ["Release 1.0"]}
    yield from finished("PLAN", [4] * 8, planned, parent_key="PLAN-1", **in_version)
    yield from waiting("PLAN", planned, 12, parent_key="PLAN-1", **in_version)
    # One old issue a week is moved into this one.
    yield from finished("PLAN", [4] * 8, planned, parent_key="PLAN-2")
    yield from waiting("PLAN", planned, 5, parent_key="PLAN-2")
    for weeks_ago in range(1, 8):
        moved = [change(noon(weeks_ago), "parent_key", None, "PLAN-2")]
        yield from waiting("PLAN", planned, 1, parent_key="PLAN-2", changes=moved)
    # Each issue of this one is written just before it is worked on, while those that were planned wait.
    in_version = {"fix_version_ids": ["9"], "fix_versions": ["Release 2.0"]}
    yield from finished("PLAN", [4] * 8, parent_key="PLAN-3", **in_version)
    yield from waiting("PLAN", planned, 12, parent_key="PLAN-3", **in_version)
    # What is added to this one is dropped again.
    yield from finished("PLAN", [4] * 8, planned, parent_key="PLAN-4")
    yield from finished("PLAN", [2] * 8, parent_key="PLAN-4", resolution="Won't Do")
    yield from waiting("PLAN", planned, 12, parent_key="PLAN-4")
    yield from finished("PLAN", [4] * 4 + [0] * 4, planned, parent_key="PLAN-5")
    yield from waiting("PLAN", planned, 2, parent_key="PLAN-5")
    yield from waiting("PLAN", planned, 2, parent_key="PLAN-6")
    yield from finished("PLAN", [4] * 8, planned, parent_key="PLAN-7")
    # Most of this one went in a burst, and its last two issues have not moved since.
    yield from finished("PLAN", [16, 12, 2, 1, 0, 1, 0, 0], planned, parent_key="PLAN-8")
    yield from waiting("PLAN", planned, 2, parent_key="PLAN-8")
    # The same, but its last two are new.
    yield from finished("PLAN", [16, 12, 2, 1, 0, 1, 0, 0], planned, parent_key="PLAN-9")
    yield from waiting("PLAN", noon(1), 2, parent_key="PLAN-9")
    # This one closes its work at the end of each two-week sprint.
    yield from finished("PLAN", [0, 8] * 4, planned, parent_key="PLAN-10")
    yield from waiting("PLAN", planned, 12, parent_key="PLAN-10")
    yield {
        "versions": [
            {"id": "7", "project_id": "PLAN", "name": "Release 1.0"},
            {"id": "9", "project_id": "PLAN", "name": "Release 2.0"},
            {"id": "8", "project_id": "LONG", "name": "Release 1.0"},
        ],
        "projects": [{"id": "PLAN", "key": "PLAN", "name": "Big Plans"}, {"id": "LONG", "key": "LONG", "name": "Long"}],
    }
