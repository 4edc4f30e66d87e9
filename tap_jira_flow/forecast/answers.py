"""How many by a day, and when for a number of issues. Both read the same rows, so each is the other's inverse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date

from tap_jira_flow.errors import SettingError
from tap_jira_flow.forecast.subjects import Query, Subject

Row = list[str]

_USUAL_WEEKS = "1, 2, 4, 12, 26"
_TOO_LATE = "not within a year"
_LINGERING = (
    "These dates hold only if its pace does, down to the last issue.\n"
    "In real epics the last few often linger, so take them as the earliest to promise."
)


def answer(query: Query, subject: Subject, by_day: date | None, issues: int | None) -> Iterator[str]:
    """The lines to print."""
    [(synced_at, zone)] = query("select synced_at at time zone timezone, timezone from flow_sync")
    if by_day:
        _check_day(query, by_day)
    yield f"Forecast for {subject.title}, from the last sync: {synced_at:%a %Y-%m-%d %H:%M} {zone}."
    relation = "int_forecast_bases" if subject.is_scope else "flow_forecast_basis"
    bases = query(f"""
        select reason, issues_per_week, finished, history_weeks, history_from
        from {relation} where {subject.condition}
    """)
    if not bases:
        yield "No work is left in it." if subject.is_scope else "No forecast. It has finished nothing."
        return
    [(reason, pace, finished, history_weeks, history_from)] = bases
    if subject.is_scope:
        yield _remaining(query, subject)
    if reason:
        yield f"No forecast. {reason}"
        return
    yield f"Pace: {pace:,.1f} issues a week, from {finished:,} finished in {history_weeks} weeks since {history_from}."
    yield ""
    yield from _aligned(_table(query, subject, by_day, issues))
    if subject.is_scope:
        yield ""
        yield _LINGERING


def _check_day(query: Query, by_day: date) -> None:
    [(first_day, last_day)] = query("select min(day), max(day) from int_forecast_horizons")
    if first_day and not first_day <= by_day <= last_day:
        raise SettingError(f"--by: {by_day} is not in the year from the last sync, {first_day} to {last_day}.")


def _table(query: Query, subject: Subject, by_day: date | None, issues: int | None) -> Iterator[Row]:
    """A column for each confidence."""
    relation = "flow_scope_forecast_days" if subject.is_scope else "flow_forecast_days"
    curve = f"from {relation} where {subject.condition}"
    confidences = query("select confidence from int_forecast_confidences order by confidence")
    yield ["Confidence", *(f"{confidence}%" for (confidence,) in confidences)]
    if by_day:
        counts = query(f"select at_least {curve} and day = '{by_day}' order by confidence")
        yield [f"Issues by {_day(by_day)}, at least", *(f"{count:,}" for (count,) in counts)]
    if issues:
        days = query(f"select min(day) filter (at_least >= {issues}) {curve} group by confidence order by confidence")
        yield [f"{_count(issues, 'issue')} by", *(_day(day) for (day,) in days)]
    if subject.is_scope:
        yield from _finish_days(query, subject)
        return
    if not by_day and not issues:
        yield from _usual_weeks(query, subject)
    yield from _back_test(query, subject)


def _usual_weeks(query: Query, subject: Subject) -> Iterator[Row]:
    counts_by_weeks = query(f"""
        select weeks, list(at_least order by confidence)
        from flow_forecast where {subject.condition} and weeks in ({_USUAL_WEEKS})
        group by weeks order by weeks
    """)
    for weeks, counts in counts_by_weeks:
        yield [f"Issues in {_count(weeks, 'week')}, at least", *(f"{count:,}" for count in counts)]


def _remaining(query: Query, subject: Subject) -> str:
    [(remaining, assumption, added_per_week)] = query(
        f"select remaining, assumption, added_per_week from flow_scope_forecast where {subject.condition} limit 1"
    )
    left = f"Left: {_count(remaining, 'issue')}."
    if assumption == "growing_scope":
        return f"{left} Its scope grows by {added_per_week:,.1f} issues a week."
    return f"{left} Its scope is not growing." if assumption else left


def _finish_days(query: Query, subject: Subject) -> Iterator[Row]:
    rows = query(f"""
        select assumption, finish_day, fixed_scope_finish_day
        from flow_scope_forecast where {subject.condition} order by confidence
    """)
    assumptions, finish_days, fixed_scope_finish_days = zip(*rows, strict=True)
    if "growing_scope" in assumptions:
        yield ["Finished, if it keeps growing", *map(_day, finish_days)]
    yield ["Finished, if nothing is added", *map(_day, fixed_scope_finish_days)]


def _back_test(query: Query, subject: Subject) -> Iterator[Row]:
    results = query(f"""
        select coalesce(tests.held || ' of ' || tests.trials, 'none made'), coalesce(tests.verdict, 'too few')
        from int_forecast_confidences as confidences
        left join (select * from flow_forecast_backtest where {subject.condition}) as tests using (confidence)
        order by confidence
    """)
    yield ["Past 4-week forecasts that held", *(held for held, _ in results)]
    yield ["Verdict on those", *(verdict for _, verdict in results)]


def _aligned(rows: Iterable[Row]) -> Iterator[str]:
    table = list(rows)
    label_width = max(len(label) for label, *_ in table)
    cell_width = max(len(cell) for _, *cells in table for cell in cells)
    for label, *cells in table:
        yield "  ".join([label.ljust(label_width), *(cell.rjust(cell_width) for cell in cells)])


def _day(day: date | None) -> str:
    return f"{day:%a %Y-%m-%d}" if day else _TOO_LATE


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
