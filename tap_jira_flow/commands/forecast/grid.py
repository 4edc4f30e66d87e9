"""The grid of confidences. "How many" and "when" read the same rows, so each is the other's inverse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from tap_jira_flow.commands._names import Query
from tap_jira_flow.wording.phrases import counted

Row = list[str]


class Question(NamedTuple):
    by_day: date | None
    issues: int | None
    has_details: bool


def heading(query: Query) -> Row:
    confidences = query("select confidence from int_forecast_confidences order by confidence")
    return ["Confidence", *(f"{confidence}%" for (confidence,) in confidences)]


def counts_by(query: Query, own_rows: str, day: date) -> dict[int, int]:
    """By confidence. `own_rows` is SQL for `day`, `confidence` and `at_least`."""
    return dict(query(f"select confidence, at_least from ({own_rows}) where day = '{day}' order by confidence"))


def days_for(query: Query, own_rows: str, issues: int) -> dict[int, date | None]:
    first_day = f"min(day) filter (at_least >= {issues})"
    return dict(query(f"select confidence, {first_day} from ({own_rows}) group by confidence order by confidence"))


def asked_rows(query: Query, own_rows: str, question: Question) -> Iterator[Row]:
    if question.by_day:
        counts = counts_by(query, own_rows, question.by_day)
        yield [f"Issues by {day_text(question.by_day)}, at least", *(f"{count:,}" for count in counts.values())]
    if question.issues:
        days = days_for(query, own_rows, question.issues)
        yield [f"{counted(question.issues, 'issue')} by", *map(day_text, days.values())]


def aligned(rows: Iterable[Row]) -> Iterator[str]:
    """Each row is a label and its cells."""
    table = list(rows)
    label_width = max(len(row[0]) for row in table)
    cell_width = max(len(cell) for row in table for cell in row[1:])
    for label, *cells in table:
        padded = [cell.rjust(cell_width) for cell in cells]
        yield "  ".join([label.ljust(label_width), *padded])


def day_text(day: date | None) -> str:
    return f"{day:%a %Y-%m-%d}" if day else "not within a year"
