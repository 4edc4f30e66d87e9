"""Chooses the constants of lingering, and prints the table of epics and versions in docs/forecasts.md.

In the table each epic, and each project's versions, are judged with the constants that suit the others best.
"""

from __future__ import annotations

from collections import Counter

import duckdb
from cases import CONFIDENCES
from method import build, load, prepare
from scope_cases import OVER_A_YEAR, SIMULATED, Case, all_cases

PACE_ALONE = 0.0  # With no wait, nothing lingers.
CANDIDATES = (PACE_ALONE, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4, 6, 8, 11, 16)  # For `wait_in_ages`.
DATES = {
    "finish_day": "All, with what is added",
    "fixed_scope_finish_day": "All that is left now",
    "most_finish_day": "80% of that",
}

# No date counts as a forecast of over a year, so that refusing costs as much as any other wrong answer.
# The quantile loss is of the logarithm, so that twice too long weighs the same in a short scope as in a long one.
_SCORE = f"""
insert into scores
with forecasts as (
    select scope_id, confidence, answer, coalesce((day - date '2000-01-03') / 7, {OVER_A_YEAR}) as weeks_said
    from int_forecast_finish_days
    unpivot include nulls (day for answer in ({", ".join(DATES)}))
)
select $candidate, kind, "group", fold, answer, confidence,
    count(*),
    count_if(weeks_said < {OVER_A_YEAR}),
    count_if(weeks_said < {OVER_A_YEAR} and weeks_taken <= weeks_said),
    sum(if(weeks_taken > weeks_said, confidence, confidence - 100) * ln(weeks_taken / weeks_said))
from forecasts
inner join outcomes using (scope_id, answer)
inner join cases using (scope_id)
group by all
"""

# Missing every stated confidence by 10 points costs as much as a tenth more loss.
# Ten dates are added that held as stated, so that a handful cannot decide.
_BEST = f"""
with cells as (
    select candidate, "group", sum(loss) / sum(cases) as loss,
        (sum(held) - sum(dates) * confidence / 100) / (sum(dates) + 10) as miss
    from scores
    where kind = $kind and fold not in ($left_out, '{SIMULATED}')
    group by candidate, "group", answer, confidence
)
select candidate
from cells
group by candidate
order by ln(avg(loss)) + 10 * avg(miss * miss), candidate
limit 1
"""

# These have no wait, so they are the same for every candidate.
_STEADY = f"""
select count(*), count_if(weeks_taken <= (fixed_scope_finish_day - date '2000-01-03') / 7)
from int_forecast_finish_days
inner join int_forecast_waits using (scope_id, confidence)
inner join outcomes using (scope_id)
inner join cases using (scope_id)
where steadiness >= 0.5 and confidence = 50 and "group" <> '{SIMULATED}'
    and answer = 'fixed_scope_finish_day' and fixed_scope_finish_day is not null
"""


def main() -> None:
    cases = list(all_cases())
    with duckdb.connect() as database:
        _load_cases(database, cases)
        _score_candidates(database)
        for kind in "epic", "version":
            print(f"Fitted on every {kind}, to ship:", _best_candidate(database, kind, left_out=""))
        folds = {(case.kind, case.fold) for case in cases}
        chosen = [(fold, _best_candidate(database, kind, left_out=fold)) for kind, fold in folds]
        load(database, "chosen", ("fold", "candidate"), chosen)
        database.execute("create view ours as from scores semi join chosen using (fold, candidate)")
        database.execute(f"create view pace_alone as from scores where candidate = {PACE_ALONE}")
        _print_table(database)
        [(dates, held)] = database.execute(_STEADY).fetchall()
        print(f"\nOf {dates} real dates at 50% with a steadiness of a half or more, {held} held.")


def _load_cases(database: duckdb.DuckDBPyConnection, cases: list[Case]) -> None:
    counts = []
    about = []
    scopes = []
    outcomes = []
    for number, case in enumerate(cases, 1):
        finished = Counter(case.monday - issue.resolved_week for issue in case.issues)
        added = Counter(case.monday - issue.created_week for issue in case.issues)
        counts += [(number, case.kind, ago, finished[ago], added[ago]) for ago in range(1, 53)]
        scope_id = str(number)
        remaining = len(case.remaining)
        about.append((scope_id, case.kind, case.group, case.fold, case.scope))
        scopes.append((case.kind, scope_id, remaining, case.most_issues, case.typical_age_weeks))
        outcomes.append((scope_id, "finish_day", case.weeks_until_empty()))
        outcomes.append((scope_id, "fixed_scope_finish_day", case.weeks_for(remaining)))
        outcomes.append((scope_id, "most_finish_day", case.weeks_for(case.most_issues)))
    prepare(database, counts)
    load(database, "cases", ("scope_id", "kind", "group", "fold", "scope"), about)
    load(database, "outcomes", ("scope_id", "answer", "weeks_taken"), outcomes)
    scope_columns = ("kind", "scope_id", "remaining", "most_issues", "typical_age_weeks")
    load(database, "int_forecast_open_scopes", scope_columns, scopes)


def _score_candidates(database: duckdb.DuckDBPyConnection) -> None:
    database.execute("""
        create table scores (
            candidate double, kind text, "group" text, fold text, answer text, confidence int,
            cases int, dates int, held int, loss double
        )
    """)
    build(database, "int_forecast_scope_constants")
    build(database, "int_forecast_steadiness")
    for candidate in CANDIDATES:
        database.execute("update int_forecast_scope_constants set wait_in_ages = ?", [candidate])
        build(database, "int_forecast_waits")
        build(database, "flow_scope_forecast_days", "view")
        build(database, "int_forecast_finish_days")
        database.execute(_SCORE, {"candidate": candidate})


def _best_candidate(database: duckdb.DuckDBPyConnection, kind: str, left_out: str) -> float:
    [(candidate,)] = database.execute(_BEST, {"kind": kind, "left_out": left_out}).fetchall()
    return float(candidate)


def _print_table(database: duckdb.DuckDBPyConnection) -> None:
    said = " | ".join(f"{confidence}%" for confidence in CONFIDENCES)
    print(f"\n| | {said} | Loss |\n|---|---|---|---|---|---|")
    groups = [group for (group,) in database.execute('select distinct "group" from cases order by 1').fetchall()]
    _print_rows(database, "All real scopes", [group for group in groups if group != SIMULATED])
    for group in groups:
        _print_rows(database, group, [group])


def _print_rows(database: duckdb.DuckDBPyConnection, title: str, groups: list[str]) -> None:
    size = """
        select count(distinct scope), count(*) from cases semi join int_forecast_waits using (scope_id)
        where "group" in ?
    """
    [(scopes, mondays)] = database.execute(size, [groups]).fetchall()
    print(f"| **{title}:** {scopes} on {mondays:,} Mondays | | | | | |")
    query = """
        select sum(held), sum(dates), sum(loss) from {}
        where "group" in ? and answer = ? group by confidence order by confidence
    """
    for answer, label in DATES.items():
        ours = database.execute(query.format("ours"), [groups, answer]).fetchall()
        pace_alone = database.execute(query.format("pace_alone"), [groups, answer]).fetchall()
        cells = [f"**{_held(*own[:2])}** ({_held(*other[:2])})" for own, other in zip(ours, pace_alone, strict=True)]
        loss_ratio = sum(loss for *_, loss in ours) / sum(loss for *_, loss in pace_alone)
        print(f"| {label} | {' | '.join(cells)} | {loss_ratio:.2f} |")


def _held(held: int, dates: int) -> str:
    return f"{100 * held / dates:.0f} of {dates:,}" if dates else "none"


if __name__ == "__main__":
    main()
