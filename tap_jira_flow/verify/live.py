"""What Jira holds now."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from msgspec import field

from tap_jira_flow.jira import jql, wire
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.fields import find_fields
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.retry import TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import FieldsToFetch

_T = TypeVar("_T")
_R = TypeVar("_R")
_HISTORY_PAGE = 100
_SPRINT_REPORT = "/rest/greenhopper/1.0/rapid/charts/sprintreport"


class Item(wire.Shape):
    name: Any = field(default=None, name="field")
    fieldtype: Any = None
    field_id: Any = None
    from_id: Any = field(default=None, name="from")
    from_string: Any = None
    to: Any = None
    to_string: Any = None


class Entry(wire.Shape):
    created: str | int
    id: str | int | None = None
    items: list[Item] | None = None


class Changelog(wire.Shape):
    total: int = 0
    histories: list[Entry] | None = None


class ChangelogPage(wire.Shape):
    values: list[Entry]
    total: int


class Reference(wire.Shape):
    id: str


class Fields(wire.Shape):
    created: str | int
    updated: str | int
    status: Reference
    project: Reference | None = None
    resolutiondate: str | int | None = None


class Issue(wire.Shape):
    fields: Fields
    changelog: Changelog


class Estimate(wire.Shape):
    value: float | None = None


class Statistic(wire.Shape):
    stat_field_id: str | None = None
    stat_field_value: Estimate = field(default_factory=Estimate)


class ReportedIssue(wire.Shape):
    id: int | str
    key: str
    estimate_statistic: Statistic = field(default_factory=Statistic)
    current_estimate_statistic: Statistic = field(default_factory=Statistic)


class ReportContents(wire.Shape):
    completed_issues: list[ReportedIssue]
    issues_not_completed_in_current_sprint: list[ReportedIssue]
    punted_issues: list[ReportedIssue]
    issue_keys_added_during_sprint: dict[str, Any]
    issues_completed_in_another_sprint: list[ReportedIssue] = field(default_factory=list)


class SprintReport(wire.Shape):
    contents: ReportContents


class Live:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._search = source_for(site, lambda: FieldsToFetch(["updated"], has_list_field=False, history=False))
        lookups = site.look_up(site.settings.project_keys).result()
        self.project_ids = sorted({project.id for project in lookups.projects.values()})
        self.field_ids = find_fields(lookups.fields, site.settings)

    def is_overridden(self, field_name: str) -> bool:
        return bool(getattr(self._site.settings, f"{field_name}_field", None))

    def each(self, ask: Callable[[_T], _R], things: Iterable[_T]) -> list[_R]:
        """Asks about several things at once, on threads of its own, since a search waits for those of the site."""
        pool = ThreadPoolExecutor(self._site.concurrency)
        try:
            return list(pool.map(ask, things))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def count(self, *clauses: str | None) -> int:
        return self._search.count(jql.all_of(*clauses))

    def ids(self, *clauses: str | None) -> set[str]:
        return {id_ for page in self._search.ids(jql.all_of(*clauses)) for id_ in page}

    def has_project(self, id_: str) -> bool:
        return self._unless_gone(f"project/{id_}", Reference) is not None

    def issue(self, id_: str) -> Issue | None:
        """By the issue's own routes, which a sync uses only as a last resort. Its history is whole, in no order."""
        query = {"fields": "created,updated,status,project,resolutiondate", "expand": "changelog"}
        issue = self._unless_gone(f"issue/{id_}", Issue, query=query)
        if issue and self._site.is_cloud:
            embedded = issue.changelog.histories or []
            if len(embedded) < issue.changelog.total or len(embedded) >= _HISTORY_PAGE:
                paged = self._paged_history(id_)
                issue.changelog.histories = max(paged, embedded, key=len)
        return issue

    def sprint_report(self, board_id: str, sprint_id: str) -> ReportContents | None:
        """None if the site does not give it: the route is unofficial, and closed to some credentials."""
        query = {"rapidViewId": board_id, "sprintId": sprint_id}
        try:
            reply = self._site.http.request(
                _SPRINT_REPORT, SprintReport, query=query, is_optional=True, can_shrink=True
            )
        except (RefusedError, TransientError):
            return None
        return reply.value.contents

    def _paged_history(self, id_: str) -> list[Entry]:
        entries: list[Entry] = []
        while True:
            query = {"startAt": len(entries), "maxResults": _HISTORY_PAGE}
            page = self._unless_gone(f"issue/{id_}/changelog", ChangelogPage, query=query)
            if not page or not page.values or page.values[-1] in entries:
                return entries
            entries += page.values
            if len(entries) >= page.total:
                return entries

    def _unless_gone(self, route: str, shape: type[_T], **options: Any) -> _T | None:
        try:
            return self._site.request(route, shape, **options).value
        except RefusedError as error:
            if error.status in {403, 404}:
                return None
            raise
