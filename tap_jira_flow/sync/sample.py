"""An even sample of what a first sync would read, as the rows that the tap would write for it."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import asdict

from tap_jira_flow.jira import jql
from tap_jira_flow.jira.batches import groups
from tap_jira_flow.jira.catalogs import status_row
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.fields import find_fields, has_list_field, near_matches, override_of
from tap_jira_flow.jira.site import Lookups, Site
from tap_jira_flow.jira.source import FieldsToFetch
from tap_jira_flow.model import columns
from tap_jira_flow.model.parts import PAGED_FIELDS, Row
from tap_jira_flow.model.steps import Extraction, Issues
from tap_jira_flow.sync import rows
from tap_jira_flow.sync.listing import recent_query

_RUN_ID = "1"
_MOST_PER_PROJECT = 2000
_MOST_NEAR_MATCHES = 8  # For each column.
_MOST_FIELDS = 100  # That a bulk request may name.
_MOST_SEARCHES = 8  # Projects share searches, so that the time does not grow with their number.


class FieldChoice(NamedTuple):
    """The ids of the fields that fill a column, and of those that look as if they might."""

    name: str
    chosen: Sequence[str]
    passed_over: Sequence[str]


@dataclass(frozen=True)
class Sample:
    streams: dict[str, list[Row]]
    lookups: Lookups
    totals: Counter[str]  # How many issues a first sync would read, by project key.
    start: datetime
    end: datetime
    choices: Sequence[FieldChoice]
    filled: Counter[str]  # How many of the issues have a value, by field id.

    @property
    def size(self) -> int:
        return len(self.streams["issues"])

    @property
    def total(self) -> int:
        return self.totals.total()


def read_sample(site: Site, project_keys: Sequence[str], size: int, least_per_project: int = 1) -> Sample:
    """About `size` issues, spread over time: the newest alone would hide a clean-up of the old.

    With no `project_keys`, the scope is the `jql` alone.
    """
    lookups = site.look_up(project_keys)
    start = site.settings.start_date.at(site.now)
    source = source_for(site, lambda: _to_fetch(site, lookups.result()))

    def search(keys: Sequence[str]) -> dict[str, str]:
        return source.keys(recent_query(jql.scope(keys, site.settings.jql), start))

    pool = ThreadPoolExecutor(site.concurrency)
    try:
        listings = pool.map(search, _searches(project_keys))
        lookups.result()  # It names a wrong key better than a search does.
        ids_by_project = _ids_by_project(listings)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    totals = Counter({project: len(ids) for project, ids in ids_by_project.items()})
    per_project = max(_fair_share(totals.values(), size), least_per_project)
    chosen = [id_ for ids in ids_by_project.values() for id_ in _evenly(ids, per_project)]
    issues = [issue for bundle in source.issues_by_id(chosen) for issue in bundle.issues()]
    extraction = Extraction(_RUN_ID, _RUN_ID, site.url, source.to_fetch().field_ids, has_history=True)
    streams = _issue_streams(Issues(extraction, issues, []))
    streams["statuses"] = [status_row(status) | {"run_id": _RUN_ID} for status in lookups.result().statuses]
    filled = Counter(id_ for issue in issues for id_, value in issue.fields.items() if value not in (None, "", []))
    return Sample(streams, lookups.result(), totals, start, site.now, _choices(site, lookups.result()), filled)


def _searches(project_keys: Sequence[str]) -> list[Sequence[str]]:
    """The projects of each search."""
    if not project_keys:
        return [()]
    return groups(project_keys, math.ceil(len(project_keys) / _MOST_SEARCHES))


def _ids_by_project(listings: Iterable[Mapping[str, str]]) -> dict[str, list[str]]:
    ids = defaultdict(list)
    for listing in listings:
        for id_, key in listing.items():
            project_key, _, _ = key.rpartition("-")
            ids[project_key].append(id_)
    return ids


def _fair_share(totals: Collection[int], size: int) -> int:
    """The most issues that one project may give. What the small projects leave goes to the large."""
    issues_left = size
    projects_left = len(totals)
    for total in sorted(totals):
        share = issues_left // projects_left
        if total > share:
            return min(share, _MOST_PER_PROJECT)
        issues_left -= total
        projects_left -= 1
    return _MOST_PER_PROJECT


def _choices(site: Site, lookups: Lookups) -> list[FieldChoice]:
    found = find_fields(lookups.fields, site.settings)
    choices = []
    for name in columns.CUSTOM_FIELDS:
        others = [] if override_of(site.settings, name) else near_matches(lookups.fields, name, found[name])
        choices.append(FieldChoice(name, found[name], others[:_MOST_NEAR_MATCHES]))
    choices.append(FieldChoice("time_estimate", [id_ for id_ in found["estimates"] if id_ in columns.TIME_FIELDS], ()))
    for column in site.settings.extra_fields:
        ids = found[columns.extra_field(column)]
        if PAGED_FIELDS.keys().isdisjoint(ids):  # Those can cost a request for each issue.
            choices.append(FieldChoice(column, ids, ()))
    return choices


def _to_fetch(site: Site, lookups: Lookups) -> FieldsToFetch:
    found = find_fields(lookups.fields, site.settings)
    fields = columns.fields_for(["resolution", "team"])
    field_ids = {name: found[name] for name in fields if name in found}
    ids = [id_ for name in fields for id_ in field_ids.get(name, [name])]
    ids += [id_ for choice in _choices(site, lookups) for id_ in (*choice.chosen, *choice.passed_over)]
    ids = list(dict.fromkeys(ids))[:_MOST_FIELDS]
    return FieldsToFetch(ids, has_list_field(lookups.fields, ids), history=True, field_ids=field_ids)


def _evenly(ids: list[str], most: int) -> list[str]:
    if len(ids) <= most:
        return ids
    return [ids[number * len(ids) // most] for number in range(most)]


def _issue_streams(step: Issues) -> dict[str, list[Row]]:
    segments = [segment for issue in step.issues for segment in issue.segments(step.extraction.id)]
    return {"issues": rows.issue_rows(step, (), ()), "status_segments": list(map(asdict, segments))}
