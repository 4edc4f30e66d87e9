"""What the transform makes of a sample: each project's workflow, issue types, resolutions and doubtful finishes."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.sync.sample import Sample
from tap_jira_flow.warehouse.sample import SampleDatabase

REFUSALS = ("check_unmatched_statuses", "check_definitions")
_MODELS = ("int_stages", "int_doubts", "int_status_names", "int_visits")

_ROUTES = """
    with first_visits as (
        select issue_id, project_key, status, min(segment_index) as segment_index from int_visits group by all
    )
    select project_key, route, count(*) as issues
    from (
        select visits.project_key, list(visits.status order by visits.segment_index) as route
        from first_visits as visits
        inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
        where not issues.ended_before_window
        group by visits.project_key, visits.issue_id
    )
    group by all
"""
_REOPENING = """
    select project_key, status
    from (
        select project_key, status, lag(category) over (partition by issue_id order by segment_index) as came_from
        from int_visits
    )
    group by all
    having 2 * count(case when came_from = 'done' then 1 end) > count(*)
"""
_RESOLVED = """
    select project_key, status, count(*) as issues
    from int_counted_issues
    where resolved_at is not null and not ended_before_window
    group by all
"""
_KINDS = """
    select project_key, issue_type, resolution, first_worked_at is not null as was_worked_on, count(*) as issues,
        left_out_by is null as is_counted
    from fct_issues
    group by all
"""
# Counted in hours, so that a bulk edit weighs no more than one move.
_BUSY_HOURS = """
    select project_key, isodow(entered_at) as iso_day, count(distinct date_trunc('hour', entered_at)) as hours
    from int_visits
    where segment_index > 0
    group by all
"""
_SHARED_NAMES = """
    select own.current_name as name, list(distinct own.status_id order by own.status_id) as ids
    from int_status_names as own
    inner join int_status_names as other on lower(trim(other.status)) = lower(trim(own.current_name))
    where lower(other.current_name) <> lower(own.current_name) and own.status_id <> '' and other.status_id <> ''
    group by all
"""


@dataclass
class Workflow:
    """One project, as far as the sample shows it."""

    categories: dict[str, str | None] = field(default_factory=dict)  # By status, in the project's order.
    # How many issues took each route: their statuses, in the order in which they first reached them.
    routes: Counter[tuple[str, ...]] = field(default_factory=Counter)
    reopening: set[str] = field(default_factory=set)  # Statuses that are mostly entered from a done one.
    resolved_in: Counter[str] = field(default_factory=Counter)  # Resolved issues, by the status that they are in.
    issue_types: Counter[str] = field(default_factory=Counter)
    resolutions: Counter[str] = field(default_factory=Counter)
    worked_on: Counter[str] = field(default_factory=Counter)  # By resolution.
    busy_hours: Counter[int] = field(default_factory=Counter)  # By ISO day of the week.
    is_whole: bool = True  # Whether the sample holds all of its issues.
    doubts: dict[str, Any] | None = None  # Its row of int_doubts.

    def visitors(self, status: str) -> int:
        return sum(issues for route, issues in self.routes.items() if status in route)

    def holds_resolved_work(self, status: str) -> bool:
        """Whether it is an end, though its category is not Done."""
        is_done = self.categories[status] == "done"
        return not is_done and self.resolved_in[status] > max(self.visitors(status) / 2, 2)


class Study:
    """Runs the transform's own SQL on some issues, so that the advice cannot disagree with it."""

    def __init__(self, database: SampleDatabase) -> None:
        self._database = database

    def workflows(self, definitions: Definitions) -> dict[str, Workflow]:
        self._build(definitions, _MODELS)
        rows = self._database.rows
        found: dict[str, Workflow] = defaultdict(Workflow)
        for row in rows("from int_stages order by project_key, stage_order"):
            found[row["project_key"]].categories[row["status"]] = row["category"]
        for row in rows(_ROUTES):
            found[row["project_key"]].routes[tuple(row["route"])] = row["issues"]
        for row in rows(_REOPENING):
            found[row["project_key"]].reopening.add(row["status"])
        for row in rows(_RESOLVED):
            found[row["project_key"]].resolved_in[row["status"]] = row["issues"]
        for row in rows(_KINDS):
            _count_kind(found[row["project_key"]], row)
        for row in rows(_BUSY_HOURS):
            found[row["project_key"]].busy_hours[row["iso_day"]] = row["hours"]
        for row in rows("from int_doubts"):
            found[row["project_key"]].doubts = row
        return dict(sorted(found.items()))

    def ids_of_shared_names(self) -> dict[str, list[str]]:
        """For each status whose name another one used to bear, and so would stand for both."""
        return {row["name"]: row["ids"] for row in self._database.rows(_SHARED_NAMES)}

    def messages(self, definitions: Definitions, checks: tuple[str, ...]) -> list[str]:
        """What those checks of the transform say."""
        self._build(definitions, checks)
        return [message for check in checks for message in self._database.messages(check)]

    def rows(self, definitions: Definitions, model: str) -> list[dict[str, Any]]:
        self._build(definitions, (model,))
        return self._database.rows(f"from {model} order by all")

    def _build(self, definitions: Definitions, models: tuple[str, ...]) -> None:
        self._database.build(definitions, models)


class Survey(Study):
    """A study of a sample that comes straight from Jira."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(SampleDatabase.of_rows(sample.streams))
        self.sample = sample
        statuses = sample.streams["statuses"]
        self.in_progress = sorted({row["name"] or row["id"] for row in statuses if row["category"] == "indeterminate"})

    def plain_definitions(self) -> Definitions:
        """For a first look, before anything is known: every In Progress status starts the cycle."""
        return Definitions.load({"started": self.in_progress or ["In Progress"]})

    def workflows(self, definitions: Definitions) -> dict[str, Workflow]:
        found = super().workflows(definitions)
        for key, workflow in found.items():
            workflow.is_whole = workflow.issue_types.total() == self.sample.totals[key]
        return found

    def _build(self, definitions: Definitions, models: tuple[str, ...]) -> None:
        """A sample has no record of runs, from which the transform would take the window."""
        if not definitions.window_end:
            definitions = replace(definitions, window_end=self.sample.end.isoformat())
        if not definitions.window_start:
            _, end = definitions.window()
            is_before_sample = end is not None and end <= self.sample.start
            start = "1970-01-02" if is_before_sample else self.sample.start.isoformat()
            definitions = replace(definitions, window_start=start)
        super()._build(definitions, models)


def _count_kind(workflow: Workflow, row: dict[str, Any]) -> None:
    workflow.issue_types[row["issue_type"]] += row["issues"]
    if row["resolution"] and row["is_counted"]:
        workflow.resolutions[row["resolution"]] += row["issues"]
        if row["was_worked_on"]:
            workflow.worked_on[row["resolution"]] += row["issues"]
