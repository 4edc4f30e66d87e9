"""One run against Jira: its sweeps, its listing of live ids, and the rows that say what it covered."""

from __future__ import annotations

import itertools
import logging
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from datetime import datetime, timezone
from functools import cache, partial
from typing import Any

from tap_jira_flow.jira import jql
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.fields import find_fields, has_list_field
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Wanted
from tap_jira_flow.model.issue import FieldIds
from tap_jira_flow.model.timestamps import epoch_ms
from tap_jira_flow.sync.bookmark import Sweep
from tap_jira_flow.sync.meter import Meter
from tap_jira_flow.sync.steps import Checkpoint, Extraction, Issues, Rows, Step
from tap_jira_flow.sync.watermark import Purpose, Watermark

logger = logging.getLogger(__name__)

# Some loaders store times in their session's zone. By a known instant, in summer time, the transform can tell.
_ZONE_PROBE = datetime(2020, 7, 1, tzinfo=timezone.utc)


class Run:
    def __init__(self, site: Site, purpose: Purpose, saved: Mapping[str, Any]) -> None:
        self._site, self._settings, self._purpose = site, site.settings, purpose
        account = (site.user and (site.user.account_id or site.user.key or site.user.name)) or ""
        self._mark = Watermark(saved, site.settings, purpose, site=site.url, account=account, now=site.now)
        self._id = f"{epoch_ms(site.now)}-{uuid.uuid4().hex[:6]}"  # Sorts by time.
        self._serials = (f"{self._id}-{number:06}" for number in itertools.count())
        self._lookups = site.look_up(site.settings.project_keys)
        self._field_ids, self._wanted = cache(self._find_field_ids), cache(self._find_wanted)
        self._source = source_for(site, self._wanted)
        self._issue_count = 0

    def steps(self) -> Iterator[Step]:
        work = self._work()
        first = next(work)  # Taken first, so that listing need not wait for the look-up tables.
        self._wanted()  # Fails on a wrong field name, even when there is nothing to fetch.
        yield self._run_row(is_finished=False)
        yield self._status_rows()
        yield first
        yield from work

    def _work(self) -> Iterator[Step]:
        listing = self._start_listing() if self._mark.is_reconciliation_due else None
        while sweep := self._mark.next_sweep():
            yield from self._sweep(sweep)
            yield self._period_row(sweep)
            self._mark.progress.pending.remove(sweep)
            yield Checkpoint(self._mark.dump)
        pages = listing.result() if listing else None
        for number, ids in enumerate(pages or ()):
            yield Rows("listings", [{"run_id": self._id, "page": number, "issue_ids": ids}])
        yield self._run_row(is_finished=True, listing_pages=None if pages is None else len(pages))
        self._mark.note_finished(reconciled=pages is not None)
        yield Checkpoint(self._mark.dump, is_final=True)
        logger.info("Read %d new or changed issues.", self._issue_count)

    def _sweep(self, sweep: Sweep) -> Iterator[Step]:
        keys = sweep.project_keys or self._settings.project_keys
        period = jql.all_of(
            jql.since("updated", sweep.updated_from),
            jql.before("updated", sweep.updated_to) if sweep.updated_to else None,
        )
        query = jql.all_of(
            jql.scope(keys, self._settings.jql),
            jql.any_of(period, jql.UNFINISHED) if sweep.with_older_wip else period,
            jql.since("created", sweep.created_from) if sweep.created_from else None,
        )
        meter = Meter(partial(self._site.requests.submit, self._source.count, query))
        for bundle in self._source.issues(query, dict(self._mark.seen)):
            # A stale index can list an issue that has just moved to another project.
            in_scope = {None, *self._project_ids(self._settings.project_keys)}
            if issues := [issue for issue in bundle.issues() if not keys or issue.project_id in in_scope]:
                origin = next(self._serials), self._id, self._site.url
                yield Issues(Extraction(*origin, self._field_ids(), self._purpose.history), issues, bundle.parts)
                self._mark.note_written(sweep, issues)
                yield Checkpoint(self._mark.dump)
                self._issue_count += len(issues)
                meter.advance(len(issues))

    def _start_listing(self) -> Future[list[str]]:
        """Lists the scope's ids of any age, so that backfilled issues stay. What this run writes needs no listing."""
        query = jql.scope(self._settings.project_keys, self._settings.jql)
        if self._mark.reads_everything:
            query = jql.all_of(query, jql.before("updated", self._mark.progress.floor))

        def pages() -> list[str]:
            return [",".join(ids) for ids in self._source.ids(query)] or [""]

        return self._site.tasks.submit(pages)

    def _find_field_ids(self) -> FieldIds:
        fields, columns = self._lookups.result().fields, self._purpose.optional_columns
        found = find_fields(fields, self._settings) if columns else {}
        return {column: found[column] for column in columns}

    def _find_wanted(self) -> Wanted:
        ids = list(dict.fromkeys(itertools.chain(self._purpose.fields, *self._field_ids().values())))
        return Wanted(ids, has_list_field(self._lookups.result().fields, ids), self._purpose.history)

    def _project_ids(self, keys: Sequence[str]) -> list[str]:
        projects = self._lookups.result().projects
        return sorted({projects[key].id for key in keys})

    def _scope_columns(self, keys: Sequence[str]) -> dict[str, str | None]:
        return {
            "run_id": self._id,
            "project_ids": ",".join(self._project_ids(keys)) or None,
            "jql": self._settings.jql or None,
        }

    def _run_row(self, *, is_finished: bool, listing_pages: int | None = None) -> Rows:
        row = {
            **self._scope_columns(self._settings.project_keys),
            "site": self._site.url,
            "started_at": self._site.now,
            "dropped_before": self._mark.dropped_before,
            "zone_probe": _ZONE_PROBE,
            "is_finished": is_finished,
            "is_established": self._mark.progress.is_established and not self._mark.end,
            "listing_pages": listing_pages,
        }
        return Rows("runs", [row])

    def _period_row(self, sweep: Sweep) -> Rows:
        row = {
            "period_id": next(self._serials),
            **self._scope_columns(sweep.project_keys or self._settings.project_keys),
            "updated_from": sweep.updated_from,
            "updated_to": min(sweep.updated_to or sweep.planned_at, sweep.planned_at),
            "is_backfill": sweep.updated_to is not None and sweep.updated_to < sweep.planned_at,
        }
        return Rows("periods", [row])

    def _status_rows(self) -> Rows:
        rows = {
            status.id: {
                "id": status.id,
                "name": status.name,
                "untranslated_name": status.untranslated_name,
                "category": status.status_category and status.status_category.key,
                "run_id": self._id,
            }
            for status in self._lookups.result().statuses
        }
        return Rows("statuses", list(rows.values()))
