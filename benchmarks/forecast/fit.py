"""Chooses the forecast's constants, and prints the tables of docs/forecasts.md.

In the tables each project is judged with the constants that suit the other projects best.
"""

from __future__ import annotations

import itertools

import duckdb
from cases import BUSY, CONFIDENCES, GROUPS, HORIZONS, Case, all_cases, monte_carlo
from method import build_paces, load, prepare

GRID = {
    "half_life_weeks": (6, 8, 10),
    "cap_in_busy_weeks": (1.25, 1.5, 1.75),
    "assumed_burstiness": (0.3, 0.45, 0.6, 0.75),
    "drift": (0.08, 0.12, 0.16, 0.2),
}
CANDIDATES = [dict(zip(GRID, values, strict=True)) for values in itertools.product(*GRID.values())]
USUAL = -1  # The usual method, among the candidates' numbers.

# The quantile loss is least for a forecast that is both honest and narrow. "At least 0" cannot fail, so it is no trial.
_SCORE = """
insert into scores
select $candidate, "group", project, weeks, confidence,
    count_if(at_least > 0),
    count_if(at_least > 0 and finished >= at_least),
    sum(
        if(finished >= at_least, 100 - confidence, -confidence) * (finished - at_least)
        / (weeks * greatest(recent_pace, 0.5))
    )
from outcomes
inner join (select series_id, weeks, confidence, at_least from {}) using (series_id, weeks)
where series_id in (select series_id from int_forecast_paces where reason is null)
group by all
"""

# A group counts once for each project in it, since cases from one project share its fortunes.
# Missing every stated confidence by 3 points costs as much as 1% more loss.
_BEST = f"""
with cells as (
    select candidate, "group", count(distinct project) as projects, sum(loss) as loss,
        sum(held) / sum(trials) - confidence / 100 as miss
    from scores
    where project <> $left_out
    group by candidate, "group", weeks, confidence
),
groups as (
    select candidate, "group", max(projects) as projects, sum(loss) as loss, avg(miss * miss) as squared_miss
    from cells
    group by all
)
select ours.candidate
from groups as ours
inner join groups as usual on usual."group" = ours."group" and usual.candidate = {USUAL}
where ours.candidate <> {USUAL}
group by ours.candidate
order by sum(usual.projects * (ours.loss / usual.loss + 11 * ours.squared_miss)), ours.candidate
limit 1
"""


def main() -> None:
    cases = list(all_cases())
    projects = sorted({case.project for case in cases})
    with duckdb.connect() as database:
        _load_cases(database, cases)
        _score_candidates(database)
        print("Fitted on all, to ship:", CANDIDATES[_best_candidate(database, left_out="")])
        best_without = {project: _best_candidate(database, left_out=project) for project in projects}
        for project, candidate in best_without.items():
            print(f"Fitted without {project}:", CANDIDATES[candidate])
        load(database, "chosen", ("project", "candidate"), best_without.items())
        database.execute("create view ours as from scores semi join chosen using (project, candidate)")
        database.execute(f"create view usual as from scores where candidate = {USUAL}")
        _print_tables(database)


def _load_cases(database: duckdb.DuckDBPyConnection, cases: list[Case]) -> None:
    outcomes = []
    simulated = []
    for number, case in enumerate(cases):
        about = (number, case.group, case.project, float(case.recent_pace))
        outcomes += [(*about, weeks, sum(case.future[:weeks])) for weeks in HORIZONS]
        simulated += [(number, *forecast) for forecast in monte_carlo(case)]
    prepare(database, [case.past for case in cases])
    load(database, "outcomes", ("series_id", "group", "project", "recent_pace", "weeks", "finished"), outcomes)
    load(database, "simulated", ("series_id", "weeks", "confidence", "at_least"), simulated)


def _score_candidates(database: duckdb.DuckDBPyConnection) -> None:
    database.execute("""
        create table scores (
            candidate int, "group" text, project text, weeks int, confidence int, trials int, held int, loss double
        )
    """)
    database.execute(_SCORE.format("simulated"), {"candidate": USUAL})
    assignments = ", ".join(f"{name} = ${name}" for name in GRID)
    for number, constants in enumerate(CANDIDATES):
        database.execute(f"update int_forecast_constants set {assignments}", constants)
        build_paces(database)
        database.execute(_SCORE.format("int_forecast_curves"), {"candidate": number})


def _best_candidate(database: duckdb.DuckDBPyConnection, left_out: str) -> int:
    [(candidate,)] = database.execute(_BEST, {"left_out": left_out}).fetchall()
    return int(candidate)


def _print_tables(database: duckdb.DuckDBPyConnection) -> None:
    said = " | ".join(f"{confidence}%" for confidence in CONFIDENCES)
    print(f"\n| | Cases | {said} | Loss |\n|---|---|---|---|---|---|---|")
    for weeks in HORIZONS:
        subject = BUSY if weeks == HORIZONS[0] else "The same"
        _print_row(database, f"{subject}, {weeks} weeks ahead", BUSY, [weeks])
    for group in GROUPS:
        label = "The same, all three together" if group == BUSY else group
        _print_row(database, label, group, list(HORIZONS))


def _print_row(database: duckdb.DuckDBPyConnection, label: str, group: str, horizons: list[int]) -> None:
    query = """
        select 100 * sum(held) / sum(trials), sum(loss) from {}
        where "group" = ? and weeks in ? group by confidence order by confidence
    """
    ours = database.execute(query.format("ours"), [group, horizons]).fetchall()
    usual = database.execute(query.format("usual"), [group, horizons]).fetchall()
    [(cases,)] = database.execute(
        """select count(distinct series_id) from outcomes inner join int_forecast_paces using (series_id)
        where "group" = ? and reason is null""",
        [group],
    ).fetchall()
    held = [f"**{own[0]:.0f}** ({other[0]:.0f})" for own, other in zip(ours, usual, strict=True)]
    loss_ratio = sum(loss for _, loss in ours) / sum(loss for _, loss in usual)
    print(f"| {label} | {cases:,} | {' | '.join(held)} | {loss_ratio:.2f} |")


if __name__ == "__main__":
    main()
