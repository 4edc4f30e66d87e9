"""Judges the forecast for several slices together against that of their summed weeks, for each correlation.

The sums are of projects, and of one project's issue types or components, on the same Mondays.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from statistics import mean
from typing import NamedTuple

import duckdb
from cases import HORIZONS, rows_of
from method import load, prepare

from tap_jira_flow.warehouse.together import forecast_of_members

CORRELATIONS = (0, 0.3, 0.6, 1)
Series = dict[int, int]  # Issues finished, by the week's number.

# The loss is that of fit.py.
_SCORE = """
select confidence, 100 * count_if(at_least > 0 and finished >= at_least) / count_if(at_least > 0),
    sum(if(finished >= at_least, 100 - confidence, -confidence) * (finished - at_least) / (weeks * recent_pace))
from {} inner join outcomes using (series_id, weeks)
group by confidence order by confidence
"""


class Sum(NamedTuple):
    pasts: list[list[int]]
    future: list[int]

    @property
    def past(self) -> list[int]:
        return [sum(week) for week in zip(*self.pasts, strict=True)]


def main() -> None:
    sums = [each for family in _families() for each in _sums(family)]
    with duckdb.connect() as database:
        members = _load_sums(database, sums)
        print(f"{len(members):,} sums. Held at 50, 70, 85 and 95%, and the loss.")
        direct_loss = _print_row(database, "Summed weeks", "int_forecast_curves", None)
        for correlation in CORRELATIONS:
            database.execute("update int_forecast_constants set correlation = ?", [correlation])
            database.execute("create or replace table made (series_id int, weeks int, confidence int, at_least int)")
            for series_id, member_ids in members.items():
                forecast = forecast_of_members(f"from int_forecast_bases where series_id in {member_ids}")
                database.execute(f"insert into made select {series_id}, weeks, confidence, at_least from ({forecast})")
            _print_row(database, f"Correlation {correlation}", "made", direct_loss)


def _families() -> list[list[Series]]:
    """The series of one family have no issue in common."""
    families = defaultdict(list)
    for row in rows_of("throughput.csv") + rows_of("slices.csv"):
        first = date.fromisoformat(row["first_monday"]).toordinal() // 7
        family = (row["project"], row["slice"].split()[0]) if "slice" in row else None
        families[family].append(dict(enumerate(map(int, row["resolved_each_week"].split()), first)))
    return list(families.values())


def _sums(family: list[Series]) -> Iterator[Sum]:
    """On every third Monday, two or more of those that finished something in the year before."""
    chance = random.Random(1)
    for monday in range(min(map(min, family)) + 12, max(map(max, family)), 3):
        before = range(monday - 52, monday)
        after = range(monday, monday + max(HORIZONS))
        known = [series for series in family if after[-1] in series and any(map(series.get, before))]
        if len(known) >= 2:
            chosen = chance.sample(known, chance.randint(2, len(known)))
            pasts = [[series.get(week, 0) for week in before] for series in chosen]
            yield Sum(pasts, [sum(series[week] for series in chosen) for week in after])


def _load_sums(database: duckdb.DuckDBPyConnection, sums: list[Sum]) -> dict[int, list[int]]:
    """Returns the members of each sum whose summed weeks have a forecast, by their ids."""
    pasts: list[list[int]] = []
    members = {}
    outcomes = []
    for each in sums:
        series_id = len(pasts)
        pasts += [each.past, *each.pasts]
        members[series_id] = list(range(series_id + 1, len(pasts)))
        recent_pace = max(float(mean(each.past[-12:])), 0.5)
        outcomes += [(series_id, recent_pace, weeks, sum(each.future[:weeks])) for weeks in HORIZONS]
    prepare(database, pasts)
    load(database, "outcomes", ("series_id", "recent_pace", "weeks", "finished"), outcomes)
    forecast = database.execute("select series_id from int_forecast_bases where reason is null").fetchall()
    return {series_id: members[series_id] for (series_id,) in forecast if series_id in members}


def _print_row(database: duckdb.DuckDBPyConnection, label: str, relation: str, direct_loss: float | None) -> float:
    scores = database.execute(_SCORE.format(relation)).fetchall()
    loss = float(sum(loss for _, _, loss in scores))
    held = ", ".join(f"{held:.0f}" for _, held, _ in scores)
    print(f"{label}: {held}; {loss / (direct_loss or loss):.2f}")
    return loss


if __name__ == "__main__":
    main()
