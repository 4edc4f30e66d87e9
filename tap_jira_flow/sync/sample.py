"""An even sample of what a first sync would read, as the rows that the tap would write for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from tap_jira_flow.jira import jql
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.fields import find_fields
from tap_jira_flow.jira.site import Lookups, Site
from tap_jira_flow.jira.source import FieldsToFetch
from tap_jira_flow.model import columns
from tap_jira_flow.model.parts import Row
from tap_jira_flow.sync import rows
from tap_jira_flow.sync.steps import Extraction, Issues

_RUN_ID = "1"


@dataclass(frozen=True)
class Sample:
    streams: dict[str, list[Row]]
    lookups: Lookups
    totals: dict[tuple[str, ...], int]  # How many issues each group of projects has in all.
    start: datetime
    end: datetime

    @property
    def size(self) -> int:
        return len(self.streams["issues"])

    @property
    def total(self) -> int:
        return sum(self.totals.values())


def read_sample(site: Site, groups: Sequence[tuple[str, ...]], most_per_group: int) -> Sample:
    """Each group of project keys costs one search. The newest issues alone would hide a clean-up of the old."""
    lookups = site.look_up([key for group in groups for key in group])
    start = site.settings.start_date.at(site.now)
    wanted = cache(lambda: _wanted(site, lookups.result()))
    source = source_for(site, wanted)

    def ids_of(keys: Sequence[str]) -> list[str]:
        period = jql.any_of(jql.since("updated", start), jql.UNFINISHED)
        query = jql.all_of(jql.scope(keys, site.settings.jql), period)
        return [id_ for page in source.ids(query) for id_ in page]

    pool = ThreadPoolExecutor(site.concurrency)
    try:
        listings = pool.map(ids_of, groups)
        lookups.result()  # It names a wrong key better than a search does.
        listed = dict(zip(groups, listings, strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    chosen = [id_ for ids in listed.values() for id_ in _evenly(ids, most_per_group)]
    issues = [issue for bundle in source.issues_by_id(chosen) for issue in bundle.issues()]
    extraction = Extraction(_RUN_ID, _RUN_ID, site.url, wanted().field_ids, has_history=True)
    streams = _issue_streams(Issues(extraction, issues, []))
    streams["statuses"] = _status_rows(lookups.result())
    totals = {group: len(ids) for group, ids in listed.items()}
    return Sample(streams, lookups.result(), totals, start, site.now)


def _wanted(site: Site, lookups: Lookups) -> FieldsToFetch:
    found = find_fields(lookups.fields, site.settings)
    fields = columns.fields_for(["resolution", "team"])
    field_ids = {name: found[name] for name in fields if name in found}
    ids = [id_ for name in fields for id_ in field_ids.get(name, [name])]
    return FieldsToFetch(ids, has_list_field=False, history=True, field_ids=field_ids)


def _evenly(ids: list[str], most: int) -> list[str]:
    if len(ids) <= most:
        return ids
    return [ids[number * len(ids) // most] for number in range(most)]


def _issue_streams(step: Issues) -> dict[str, list[Row]]:
    segments = rows.part_rows("status_segments", step.issues, step.extraction, ()) or []
    counts = Counter(segment["issue_id"] for segment in segments)
    issues = [row | {"segment_count": counts[row["id"]]} for row in rows.issue_rows(step, (), ())]
    return {"issues": issues, "status_segments": segments}


def _status_rows(lookups: Lookups) -> list[Row]:
    return [
        {
            "id": status.id,
            "name": status.name,
            "untranslated_name": status.untranslated_name,
            "category": status.status_category and status.status_category.key,
            "run_id": _RUN_ID,
        }
        for status in lookups.statuses
    ]
