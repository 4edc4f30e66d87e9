"""How many issues a slice will finish, or several together, and how such forecasts have fared."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from tap_jira_flow.commands._names import Query
from tap_jira_flow.commands._slices import Slices
from tap_jira_flow.commands.forecast import grid
from tap_jira_flow.commands.forecast.grid import Question, Row
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.together import Slice, basis_together, forecast_together
from tap_jira_flow.wording.backtests import slice_conclusion
from tap_jira_flow.wording.phrases import counted, spoken_day

_LIKELY = 50
_SAFE = 85
_SPOKEN_WEEKS = 4
_USUAL_WEEKS = "1, 2, 4, 12, 26"
_BASIS = "reason, issues_per_week, finished, history_weeks, history_from"


def slice_answer(query: Query, subject: Slices, question: Question, today: date) -> Iterator[str]:
    basis, own_rows = _sources(subject.members)
    found = query(f"select {_BASIS} from ({basis})")
    if not found:
        yield "No forecast. It has finished nothing."
        return
    [(reason, issues_per_week, finished, history_weeks, history_from)] = found
    if reason:
        yield f"No forecast. {reason}"
        return
    table = [grid.heading(query), *grid.asked_rows(query, own_rows, question)]
    if question.by_day:
        yield _how_many(grid.counts_by(query, own_rows, question.by_day), f"by {spoken_day(question.by_day, today)}")
    if question.issues:
        yield _when(grid.days_for(query, own_rows, question.issues), question.issues, today)
    if not question.by_day and not question.issues:
        counts = _counts_by_weeks(query, own_rows)
        yield _how_many(counts[_SPOKEN_WEEKS], f"in the next {_SPOKEN_WEEKS} weeks")
        table += [_weeks_row(weeks, counts[weeks]) for weeks in counts]
    history = f"{finished:,} finished in {history_weeks} weeks since {history_from}"
    yield f"Pace: {issues_per_week:,.1f} issues a week, from {history}."
    yield ""
    yield from grid.aligned(table)
    if len(subject.members) == 1:
        yield ""
        yield from _back_test(query, subject.members[0])


def back_test_table(query: Query, own_rows: str) -> Iterator[str]:
    """`own_rows` is SQL for `confidence`, `trials`, `held` and `verdict`. With no trial there is no table."""
    results = query(f"""
        select tests.held || ' of ' || tests.trials, coalesce(tests.verdict, 'too few')
        from int_forecast_confidences left join ({own_rows}) as tests using (confidence)
        order by confidence
    """)
    if any(held for held, _ in results):
        held = ["Past 4-week forecasts that held", *(held or "none made" for held, _ in results)]
        verdicts = ["Verdict on those", *(verdict for _, verdict in results)]
        yield from grid.aligned([grid.heading(query), held, verdicts])


def _sources(members: list[Slice]) -> tuple[str, str]:
    """SQL for the basis, and for the forecast by `weeks` and by `day`."""
    if len(members) > 1:
        return basis_together(members), forecast_together(members)
    own = f"where {_own_rows(members[0])}"
    forecast = f"from flow_forecast {own} union all by name from flow_forecast_days {own}"
    return f"from flow_forecast_basis {own}", forecast


def _own_rows(chosen: Slice) -> str:
    return " and ".join(f"{name} is not distinct from {literal(value)}" for name, value in chosen._asdict().items())


def _counts_by_weeks(query: Query, own_rows: str) -> dict[int, dict[int, int]]:
    usual = f"from ({own_rows}) where weeks in ({_USUAL_WEEKS})"
    return dict(query(f"select weeks, map(list(confidence), list(at_least)) {usual} group by weeks order by weeks"))


def _weeks_row(weeks: int, counts: dict[int, int]) -> Row:
    return [f"Issues in {counted(weeks, 'week')}, at least", *(f"{counts[each]:,}" for each in sorted(counts))]


def _how_many(counts: dict[int, int], when: str) -> str:
    if counts[_LIKELY] == 0:
        return f"Probably no issue will be finished {when}."
    safe = f"{counts[_SAFE]:,} {'is' if counts[_SAFE] == 1 else 'are'}" if counts[_SAFE] else "none is"
    return f"About {counted(counts[_LIKELY], 'issue')} should be finished {when}, and {safe} safe to promise (85%)."


def _when(days: dict[int, date | None], issues: int, today: date) -> str:
    likely_day = days[_LIKELY]
    safe_day = days[_SAFE]
    if likely_day is None:
        return f"{counted(issues, 'issue')} will probably take more than a year."
    safe = f"the safe one is {spoken_day(safe_day, today)}" if safe_day else "there is no safe one within a year"
    return f"The likely date for {counted(issues, 'issue')} is {spoken_day(likely_day, today)} (50%), and {safe} (85%)."


def _back_test(query: Query, chosen: Slice) -> Iterator[str]:
    columns = ("confidence", "trials", "held", "verdict")
    own_rows = f"select {', '.join(columns)} from flow_forecast_backtest where {_own_rows(chosen)}"
    yield slice_conclusion(dict(zip(columns, row, strict=True)) for row in query(own_rows))
    yield from back_test_table(query, own_rows)
