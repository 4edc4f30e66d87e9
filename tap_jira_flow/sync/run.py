"""One run against Jira: its sweeps, its reconciliation and its look-up tables."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cache, partial
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira import jql
from tap_jira_flow.jira.bundle import Bundle
from tap_jira_flow.jira.catalogs import Catalogs
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import FieldsToFetch
from tap_jira_flow.jira.unread import Unread
from tap_jira_flow.model import extras
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.steps import Checkpoint, Extraction, Issues, Rows, Step
from tap_jira_flow.model.timestamps import EPOCH
from tap_jira_flow.sync import bookmark, older
from tap_jira_flow.sync.bookmark import Bookmark, Sweep
from tap_jira_flow.sync.fields import fields_to_fetch
from tap_jira_flow.sync.ledger import Ledger, machine_now
from tap_jira_flow.sync.listing import Listing, list_scope, older_query, recent_query
from tap_jira_flow.sync.lookups import LookupTables
from tap_jira_flow.sync.members import MOST_WAITING, OldMembers
from tap_jira_flow.sync.meter import Meter
from tap_jira_flow.sync.names import start_site_lists
from tap_jira_flow.sync.retrial import retried
from tap_jira_flow.sync.takeover import BACKFILL, Circumstances, ConsumerNeeds
from tap_jira_flow.sync.watermark import Watermark

logger = logging.getLogger(__name__)

_ISSUES_TO_COMPARE_WITH = 200  # More than may be unread.
_UNSAVED_SHARE = 0.05
_MOST_UNSAVED_ISSUES = 900  # Just under a batch of Cloud's.


class Run:
    def __init__(
        self, site: Site, needs: ConsumerNeeds, saved: Mapping[str, Any], run_to_follow: Callable[[str], str | None]
    ) -> None:
        self._site = site
        self._settings = site.settings
        self._needs = needs
        found = bookmark.load(saved)
        known = (
            found.progress.known_projects() if isinstance(found, Bookmark) and found.progress.site == site.url else {}
        )
        self._lookups = site.look_up(site.settings.project_keys, known)
        self._source = source_for(site, self._choose_fields)
        catalogs = Catalogs(site)
        if found is None and needs.keeps_tables and not site.settings.end_date:
            self._start_first_sync(catalogs)
        self._projects = self._lookups.result().projects if site.settings.project_keys else {}
        account = site.user.identity if site.user else ""
        project_ids = {key: project.id for key, project in self._projects.items()}
        today = Circumstances(site.url, account, site.now, machine_now(), project_ids, run_to_follow)
        self._mark = Watermark(found, site.settings, needs, today)
        progress = self._mark.progress
        self._ledger = Ledger(site, self._mark, needs.streams)
        self._source.trusts_history_filter = progress.trusts_history_filter
        find_others = cache(partial(self._source.some_ids, self._any_issue_query(), _ISSUES_TO_COMPARE_WITH))
        self._unread = Unread(progress.unread_ids, find_others)
        self._source.unread = self._unread
        self._tables = LookupTables(site, self._source, catalogs, self._lookups, self._mark, needs.streams)
        self._members = OldMembers(site, self._source, progress, self._tables.open_version_ids)
        self._reads_members = needs.keeps_tables and self._mark.mode != BACKFILL
        self._listing: Future[Listing] | None = None
        # Held back until there is something to write.
        self._opening = self._opening_steps()
        self._issue_count = 0
        self._unsaved_count = 0
        self._written_keys: dict[int, str] = {}

    def steps(self) -> Iterator[Step]:
        mark = self._mark
        if mark.is_reconciliation_due or mark.is_share_due:
            self._listing = self._site.tasks.submit(list_scope, self._source, self._scope(), mark)
        if self._unread.ids:
            yield from self._retry_unread()
        yield from self._sweeps()
        listing = self._with_members(self._listing.result()) if self._listing else None
        if listing and mark.is_reconciliation_due:
            yield from self._reconcile(listing)
        changed_count = self._issue_count
        if listing and mark.is_share_due:
            yield from self._refresh_share(listing)
        yield from self._read_waiting_epics()
        yield from self._numbered(self._tables.closing())
        yield from self._sweeps()  # The issues that name something that has gone.
        self._note_source()
        yield from self._run_rows(is_finished=True)
        mark.note_finished()
        yield self._checkpoint(is_final=True)
        self._log_outcome(changed_count)

    def _start_first_sync(self, catalogs: Catalogs) -> None:
        """Uses the connections that are idle while the projects are looked up. After a rename it searches again."""
        scope = jql.scope(self._settings.project_keys, self._settings.jql)
        start = self._settings.start_date.at(self._site.now)
        self._source.expect(recent_query(scope, start))
        self._source.expect(older_query(scope, start), with_keys=True)
        if "names" in self._needs.streams:
            start_site_lists(catalogs)

    def _choose_fields(self) -> FieldsToFetch:
        return fields_to_fetch(self._site, self._lookups, self._needs, self._mark.progress.lookups)

    def _log_outcome(self, changed_count: int) -> None:
        if self._unread.ids:
            logger.warning("Jira does not serve the issues with these ids: %s.", ", ".join(self._unread.ids))
        if self._issue_count > changed_count:
            logger.info("Read %d unchanged issues again.", self._issue_count - changed_count)
        logger.info("Read %d new or changed issues.", changed_count)

    def _opening_steps(self) -> Iterator[Step]:
        self._source.to_fetch()  # Fails on a wrong field name, even when there is nothing to fetch.
        yield from self._run_rows(is_finished=False)
        yield from self._numbered(self._tables.opening())

    def _sweeps(self) -> Iterator[Step]:
        for sweep in iter(self._mark.next_sweep, None):
            try:
                yield from self._sweep(sweep)
            except (RefusedError, SettingError) as error:
                if not sweep.again:
                    raise
                logger.warning("%s Reading every issue again, since those with %s cannot be found.", error, sweep.again)
                self._mark.note_swept(sweep)
                self._mark.read_again(None)
        yield from self._read_waiting_epics()

    def _sweep(self, sweep: Sweep) -> Iterator[Step]:
        query = jql.all_of(self._scope(sweep.project_keys), self._period_clause(sweep), sweep.again)
        # As a task, or the count would queue behind the batches while the meter holds the run up for it.
        meter = Meter(partial(self._site.tasks.submit, self._source.count, query))
        seen = dict(self._mark.seen) if sweep.again is None else {}
        for bundle in self._source.issues(query, seen, is_first_reading=not sweep.is_catch_up):
            issues = self._in_scope(bundle)
            if issues:
                sweep.created_from = max(issue.created for issue in issues)
                yield from self._write(bundle, issues, may_be_repeats=sweep.is_catch_up or sweep.again is not None)
                meter.advance(len(issues))
                yield from self._read_waiting_epics(at_least=MOST_WAITING)
        if sweep.again is not None and self._reads_members and self._has_older_issues():
            members = self._members.keys(jql.all_of(self._scope(sweep.project_keys), sweep.again))
            yield from self._read_members(members, may_be_repeats=True)
        yield from self._opening
        self._mark.note_swept(sweep)
        # A catch-up needs no row: the periods of a chain reach up to its last finished run.
        if self._needs.keeps_tables and sweep.again is None and (not sweep.is_catch_up or self._mark.mode == BACKFILL):
            yield self._ledger.period_row(sweep, self._project_ids(sweep.project_keys))
            yield self._checkpoint()

    def _read_waiting_epics(self, at_least: int = 1) -> Iterator[Step]:
        while self._reads_members and self._members.waiting_count >= at_least:
            if self._has_older_issues():
                yield from self._members.take_waiting(self._scope(), self._read_members)
            else:
                self._members.drop_waiting()

    def _read_members(self, ids: Collection[int], *, may_be_repeats: bool = False) -> Iterator[Step]:
        unwritten = [str(id_) for id_ in sorted(ids) if id_ not in self._mark.written_ids]
        for bundle in self._source.issues_by_id(unwritten):
            yield from self._write(bundle, self._in_scope(bundle), may_be_repeats=may_be_repeats)

    def _with_members(self, listing: Listing) -> Listing:
        """The old issues of open epics and versions are kept up like the recent ones."""
        if not self._has_older_issues():
            return listing
        self._members.check_others(listing.recent)
        return Listing(listing.recent | self._members.keys(self._scope()), listing.older)

    def _has_older_issues(self) -> bool:
        if self._listing and self._mark.is_reconciliation_due:
            return bool(self._listing.result().older)
        summary = self._mark.progress.older_ids
        return not (summary and older.is_empty(summary))

    def _scope(self, typed_keys: Sequence[str] | None = None) -> str:
        """By today's keys, and without missing projects: one unknown key makes Cloud's whole answer empty."""
        keys = [self._projects[key].key if key in self._projects else key for key in typed_keys or self._projects]
        return jql.scope(keys, self._settings.jql)

    def _any_issue_query(self) -> str:
        return jql.all_of(self._scope(), jql.since("created", EPOCH))  # Cloud refuses a search with no bound.

    def _period_clause(self, sweep: Sweep) -> str:
        period = jql.since("updated", sweep.updated_from)
        if sweep.updated_to:
            period = jql.all_of(period, jql.before("updated", sweep.updated_to))
            if self._needs.keeps_tables and self._mark.mode != BACKFILL:
                period = jql.all_of(period, jql.FINISHED)  # The rest are there already, whatever their age.
        if sweep.with_older_wip:
            period = jql.any_of(period, jql.UNFINISHED)
        return jql.all_of(period, jql.since("created", sweep.created_from)) if sweep.created_from else period

    def _in_scope(self, bundle: Bundle) -> list[Issue]:
        """A stale index can list an issue that has just moved to another project."""
        project_ids = self._project_ids()
        if not project_ids:
            return bundle.issues()
        allowed = {None, *project_ids}
        return [issue for issue in bundle.issues() if issue.project_id in allowed]

    def _write(self, bundle: Bundle, issues: list[Issue], *, may_be_repeats: bool) -> Iterator[Step]:
        if not issues:
            return
        yield from self._opening
        to_fetch = self._source.to_fetch()
        extraction = Extraction(
            id=self._ledger.next_extraction_id(),
            run_id=self._ledger.run_id,
            site=self._site.url,
            field_ids=to_fetch.field_ids,
            has_history=to_fetch.history,
            tracking=to_fetch.tracking,
        )
        yield Issues(extraction, issues, bundle.parts)
        yield from self._numbered(self._tables.named_by(issues))
        self._mark.note_written(issues, may_be_repeats=may_be_repeats)
        if self._reads_members:
            self._members.note_issues(issues)
        self._issue_count += len(issues)
        if self._mark.is_reconciliation_due:
            self._written_keys.update((int(issue.id), issue.key) for issue in issues)
        self._unsaved_count += len(issues)
        # Packing the state is costly beside a small batch, so a long run saves it less often.
        if self._unsaved_count >= min(self._issue_count * _UNSAVED_SHARE, _MOST_UNSAVED_ISSUES):
            yield self._checkpoint()

    def _write_all(self, bundles: Iterable[Bundle], *, may_be_repeats: bool) -> Iterator[Step]:
        for bundle in bundles:
            yield from self._write(bundle, self._in_scope(bundle), may_be_repeats=may_be_repeats)
            yield from self._read_waiting_epics(at_least=MOST_WAITING)

    def _checkpoint(self, *, is_final: bool = False) -> Checkpoint:
        self._note_source()
        self._tables.save()
        self._members.save()
        self._unsaved_count = 0
        return Checkpoint(self._mark.dump, is_final=is_final)

    def _note_source(self) -> None:
        self._mark.progress.trusts_history_filter = self._source.trusts_history_filter
        self._mark.progress.unread_ids = self._unread.ids

    def _retry_unread(self) -> Iterator[Step]:
        if self._listing and self._mark.is_reconciliation_due:
            listed = self._listing.result()
            for id_ in self._unread.ids:
                if int(id_) not in listed.recent and int(id_) not in listed.older:
                    self._unread.discard(id_)
        yield from self._write_all(retried(self._site, self._source), may_be_repeats=True)

    def _reconcile(self, listing: Listing) -> Iterator[Step]:
        """Fetches what has appeared or returned with no change to `updated`, and lists all that exists."""
        progress = self._mark.progress
        written = self._mark.written_ids
        expected = listing.recent.keys() | written
        lacking = self._mark.inventory.may_lack(expected) if listing.recent else set()
        if progress.older_ids and listing.older:
            lacking |= older.appeared(progress.older_ids, listing.older)
            # Those whose epic or version is no longer open are read a last time, since it may have been deleted.
            lacking |= self._mark.inventory.moved_to(listing.older.keys() - expected, expected)
        ids = [str(id_) for id_ in sorted(lacking - written)]
        yield from self._write_all(self._source.issues_by_id(ids), may_be_repeats=False)
        found = written | set(map(int, self._unread.ids))  # What is stored of the unread must stay.
        older_ids = listing.older.keys() - (lacking - found)
        present = (listing.recent.keys() - lacking) | found
        keys = listing.older | listing.recent | self._written_keys
        yield from self._ledger.listing_rows({id_: keys.get(id_, "") for id_ in present | older_ids})
        self._tables.note_listed(present)
        self._mark.note_reconciled(present - (older_ids - listing.recent.keys()), older_ids)

    def _refresh_share(self, listing: Listing) -> Iterator[Step]:
        progress = self._mark.progress
        ids = listing.recent.keys() - self._mark.written_ids
        for stage, reached in self._mark.roll.share(ids, progress.refreshed_at or self._site.now, self._site.now):
            bundles = self._source.issues_by_id(list(map(str, stage)))
            yield from self._write_all(bundles, may_be_repeats=True)
            progress.refreshed_at = reached

    def _numbered(self, batches: Iterable[Rows]) -> Iterator[Rows]:
        for batch in batches:
            extraction_id = self._ledger.next_extraction_id()
            stamp = {"extraction_id": extraction_id}
            if batch.stream == "statuses":
                stamp["run_id"] = self._ledger.run_id
            yield replace(batch, rows=[row | stamp for row in batch.rows], extraction_id=extraction_id)

    def _run_rows(self, *, is_finished: bool) -> Iterator[Rows]:
        if self._needs.keeps_tables:
            jira_types = {field.id: field.schema.type for field in self._lookups.result().fields if field.schema}
            field_types = extras.field_types(self._source.to_fetch().field_ids, jira_types)
            yield self._ledger.run_row(self._project_ids(), field_types, is_finished=is_finished)

    def _project_ids(self, typed_keys: Sequence[str] | None = None) -> list[str]:
        return sorted({self._projects[key].id for key in typed_keys or self._projects})
