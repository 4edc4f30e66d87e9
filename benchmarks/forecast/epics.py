"""Scores the dates of epics on real ones, from each Monday on which they had work left and got a date."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import duckdb
from cases import rows_of
from method import build, load, prepare

_LAST_DAY = "2021-11-30"  # Of the archive.
_NEVER = 1_000_000

_SCORE = """
select confidence, count(distinct epic), count(*), count_if(date '2000-01-03' + 7 * weeks_taken::int <= finish_day)
from int_forecast_finish_days
inner join outcomes on outcomes.subject_id::text = scope_id
where finish_day is not null
group by confidence
order by confidence
"""


class Issue(NamedTuple):
    created_week: int
    resolved_week: int


def main() -> None:
    counts = []
    outcomes = []
    for number, (epic, issues, monday) in enumerate(_mondays(), 1):
        finished = Counter(issue.resolved_week for issue in issues)
        added = Counter(issue.created_week for issue in issues)
        counts += [(number, "epic", ago, finished[monday - ago], added[monday - ago]) for ago in range(1, 53)]
        weeks_taken = next((weeks for weeks in range(1, 53) if not _remaining(issues, monday + weeks)), 53)
        outcomes.append((number, epic, _remaining(issues, monday), weeks_taken))
    with duckdb.connect() as database:
        prepare(database, counts)
        load(database, "outcomes", ("subject_id", "epic", "remaining", "weeks_taken"), outcomes)
        database.execute("""
            create table int_forecast_open_scopes as
            select 'epic' as kind, subject_id::text as scope_id, remaining from outcomes
        """)
        build(database, "flow_scope_forecast_days", "view")
        build(database, "int_forecast_finish_days")
        for confidence, epics, dates, held in database.execute(_SCORE).fetchall():
            print(f"{confidence}% held {held / dates:.0%} of {dates} dates for {epics} epics")


def _mondays() -> Iterator[tuple[str, list[Issue], int]]:
    """Each has a year after it in the archive."""
    epics = defaultdict(list)
    for row in rows_of("epics.csv"):
        epics[row["epic"]].append(Issue(_week(row["created"]), _week(row["resolved"])))
    for epic, issues in epics.items():
        for monday in range(min(issue.resolved_week for issue in issues), _week(_LAST_DAY) - 52):
            if _remaining(issues, monday):
                yield epic, issues, monday


def _remaining(issues: list[Issue], monday: int) -> int:
    return sum(issue.created_week < monday <= issue.resolved_week for issue in issues)


def _week(day: str) -> int:
    return (date.fromisoformat(day).toordinal() - 1) // 7 if day else _NEVER


if __name__ == "__main__":
    main()
