"""One plain answer for each epic, version and open sprint: will it be done by then, and what is in the way?

"Today" is the day of the last sync. An answer is read later too, so it always names the date.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.issues import STANDINGS, standing
from tap_jira_flow.wording.phrases import counted, percent, spoken_day

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Key = tuple[str, str]  # A kind and its scope_id.

_DAYS_FORECAST = 365
_LEAST_GROWTH = 0.25  # Issues a week. One addition in eight weeks is no trend.
_LONG_TAIL_DAYS = 56
_MOST_NAMED = 3
_IN_THE_WAY_UNDER = 0.7
_TODAY = "select cast(synced_at at time zone timezone as date) as today from flow_sync"
_OUTLOOKS = """
    select
        kind, scope_id, outlooks.name, summary, project_key, done, remaining, added_per_week, is_active,
        due_day, chance_by_due_day, expected_by_due_day, expected_in_4_weeks, expected_in_12_weeks,
        likely_day, safe_day, most_issues, most_day, reason,
        coalesce(versions.is_released, false) as is_released
    from flow_scope_outlook as outlooks
    left join jira_versions as versions on outlooks.kind = 'version' and versions.id = outlooks.scope_id
    where {condition}
    order by outlooks.risk_rank
"""
_SPRINTS = """
    select
        'sprint' as kind,
        cast(sprint_id as varchar) as scope_id,
        sprint as name,
        done,
        remaining,
        end_day as due_day,
        chance_by_end_day as chance_by_due_day,
        expected_by_end_day as expected_by_due_day
    from flow_sprint_outlook
    where {condition}
    order by remaining = 0, chance_by_end_day, sprint, sprint_id
"""
_LEAST_LIKELY = f"""
    select named.kind, named.scope_id, named.issue_key, standings.*
    from (
        from flow_issue_outlook
        where {{condition}}
        window own as (partition by kind, scope_id)
        qualify risk_rank <= {_MOST_NAMED} and chance < {_IN_THE_WAY_UNDER}
            -- Among many that are all alike, none stands out.
            and (count(*) over own <= {_MOST_NAMED} or chance < max(chance) over own - 0.05)
    ) as named
    inner join ({STANDINGS}) as standings on standings.issue_id = named.issue_id
    order by named.risk_rank, named.issue_key
"""


@dataclass(frozen=True)
class Answer:
    """`least_likely` pairs an issue's key with the reason. `dates` is empty for a sprint, whose end is fixed."""

    headline: str
    least_likely: list[tuple[str, str]] = field(default_factory=list)
    dates: str = ""

    def sentences(self) -> list[str]:
        named = "; ".join(f"{key}, {why}" for key, why in self.least_likely)
        parts = [self.headline, named and f"Least likely: {named}.", self.dates]
        return [part for part in parts if part]


@dataclass(frozen=True)
class Outlook:
    """A row of `flow_scope_outlook`, or what a sprint has of one."""

    today: date
    kind: str
    scope_id: str
    name: str | None
    done: int
    remaining: int
    due_day: date | None = None
    chance_by_due_day: float | None = None
    expected_by_due_day: float | None = None
    summary: str | None = None
    project_key: str | None = None
    added_per_week: float = 0
    is_active: bool = True
    is_released: bool = False
    expected_in_4_weeks: float = 0
    expected_in_12_weeks: float = 0
    likely_day: date | None = None
    safe_day: date | None = None
    most_issues: int = 0
    most_day: date | None = None
    reason: str | None = None

    @property
    def key(self) -> Key:
        return self.kind, self.scope_id

    def prefix(self) -> str:
        """For a list, since several projects may each have a version or a sprint of one name."""
        return f"{self.project_key}: " if self.kind != "epic" and self.project_key else ""

    def headline(self) -> str:
        parts = [self.when_due(), self._what_to_expect()]
        if not self.is_active:
            parts.append("Nothing in it has moved lately.")
        return " ".join(parts)

    def in_brief(self) -> str:
        """For a list of many."""
        so_far = f"{self.when_due().removesuffix('.')}: {self.done:,} of {self.done + self.remaining:,} done"
        if not self.remaining or self.due_day is None or self.due_day < self.today:
            return f"{so_far}."
        return f"{so_far}, chance {percent(self.chance_by_due_day or 0)}."

    def dates(self) -> str:
        if self.kind == "sprint":
            return ""
        parts = [self.dates_of_all()]
        if self._is_held_up_by_a_few() and self.most_day:
            most = f"{self.most_issues:,} of the {self.remaining:,} that are left"
            parts.append(f"{most} are likely by {self._day(self.most_day)} (50%).")
        if self.likely_day and self.added_per_week >= _LEAST_GROWTH:
            parts.append(f"Lately about {counted(round(4 * self.added_per_week), 'issue')} a month joined it.")
        return " ".join(parts)

    def dates_of_all(self) -> str:
        if not self.likely_day:
            return f"There is no likely date for all of it{self._why_no_date()}"
        if self.likely_day == self.safe_day:
            return f"If nothing is added, {self._day(self.likely_day)} is both the likely date and the safe one (85%)."
        likely = f"If nothing is added, the likely date is {self._day(self.likely_day)} (50%)"
        if self.safe_day:
            return f"{likely} and the safe one {self._day(self.safe_day)} (85%)."
        return f"{likely}. There is no safe one (85%){self._why_no_date()}"

    def _is_held_up_by_a_few(self) -> bool:
        if not self.most_day or self.most_issues == self.remaining:
            return False
        return not self.likely_day or (self.likely_day - self.most_day).days >= _LONG_TAIL_DAYS

    def _why_no_date(self) -> str:
        return f". {self.reason}" if self.reason else " within a year."

    def when_due(self) -> str:
        title = self._title()
        is_sprint = self.kind == "sprint"
        if self.is_released:
            return f"{title} is released, but still has {counted(self.remaining, 'open issue')}."
        if self.due_day is None:
            date_name = {"epic": "due", "version": "release", "sprint": "end"}[self.kind]
            return f"{title} has no {date_name} date."
        day = self._day(self.due_day)
        days_ahead = (self.due_day - self.today).days
        if days_ahead < 0:
            return f"{title} {'was to end' if is_sprint else 'was due'} on {day}, {counted(-days_ahead, 'day')} ago."
        when = f"today, {day}" if days_ahead == 0 else f"on {day}"
        return f"{title} {'ends' if is_sprint else 'is due'} {when}."

    def _title(self) -> str:
        name = self.name or f"{self.kind.title()} {self.scope_id}"
        return f"{name} ({self.summary})" if self.summary else name

    def _what_to_expect(self) -> str:
        so_far = self._so_far()
        if self.remaining == 0:
            return f"{so_far}."
        if self.due_day is None or self.due_day < self.today or self.is_released:
            return f"{so_far}{self._in_the_weeks_ahead()}."
        by_then = "by then" if (self.due_day - self.today).days < _DAYS_FORECAST else "within a year"
        chance = percent(self.chance_by_due_day or 0)
        if self.remaining == 1:
            return f"{so_far}. The chance that {'the last' if self.done else 'it'} will be done {by_then} is {chance}."
        expected = round(self.expected_by_due_day or 0)
        everything = "both" if self.done + self.remaining == 2 else f"all {self.done + self.remaining:,}"
        if expected >= self.remaining:
            return f"{so_far}. The chance that {everything} will be done {by_then} is {chance}."
        return f"{so_far}{self._expecting(expected, by_then)}. The chance of {everything} is {chance}."

    def _so_far(self) -> str:
        total = self.done + self.remaining
        if total == 0:
            return "It has no issues"
        if total == 1:
            return "Its one issue is done" if self.done else "Its one issue is not done yet"
        if self.done == 0:
            return f"None of its {total:,} issues is done yet"
        if self.remaining == 0:
            return f"All of its {total:,} issues are done"
        return f"Of its {total:,} issues, {self.done:,} {'is' if self.done == 1 else 'are'} done"

    def _in_the_weeks_ahead(self) -> str:
        """With no date to aim at. That all will be done is left to `dates`, which knows how likely that is."""
        if self.kind == "sprint" or self.remaining == 1:
            return ""
        weeks = 4 if round(self.expected_in_4_weeks) else 12
        expected = round(self.expected_in_4_weeks) or round(self.expected_in_12_weeks)
        return self._expecting(expected, f"in {weeks} weeks") if expected < self.remaining else ""

    def _expecting(self, more: int, when: str) -> str:
        if more == 0:
            return f", and probably {'no more' if self.done else 'none'} will be {when}"
        return f", and about {self.done + more:,} should be {when}"

    def _day(self, day: date) -> str:
        return spoken_day(day, self.today)


def scope_answers(connection: DuckDBPyConnection, condition: str = "true") -> dict[Key, Answer]:
    """Open sprints first, then epics and versions, each by risk. `condition` is SQL on `kind` and `scope_id`."""
    named = least_likely(connection, condition)
    return {
        key: Answer(outlook.headline(), named.get(key, []), outlook.dates())
        for key, outlook in outlooks(connection, condition).items()
    }


def least_likely(connection: DuckDBPyConnection, condition: str) -> dict[Key, list[tuple[str, str]]]:
    """The key of each issue that stands out, with the reason."""
    named = defaultdict(list)
    for issue in rows(connection, _LEAST_LIKELY.format(condition=condition)):
        named[issue["kind"], issue["scope_id"]].append((issue["issue_key"], standing(issue)))
    return named


def outlooks(connection: DuckDBPyConnection, condition: str = "true") -> dict[Key, Outlook]:
    """As `scope_answers`, for a caller that needs no more than the headlines."""
    [sync] = rows(connection, _TODAY)
    found = [row for query in (_SPRINTS, _OUTLOOKS) for row in rows(connection, query.format(condition=condition))]
    return {(row["kind"], row["scope_id"]): Outlook(**sync, **row) for row in found}
