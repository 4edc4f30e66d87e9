"""Jira Server and Data Center: offset search, with the changelog embedded.

Offsets shift when issues enter or leave the result, and end at a window of 10,000. So each page overlaps the one before
it, and when two pages do not meet, or the window ends, the search starts again from the last issue read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import jql, wire
from tap_jira_flow.jira.batches import groups, in_order
from tap_jira_flow.jira.bundle import Bundle
from tap_jira_flow.jira.http import Reply
from tap_jira_flow.jira.retry import BatchSize, TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import FieldsToFetch, Source, WrittenVersions, is_written, require_whole
from tap_jira_flow.model import timestamps, values

Page = Reply[wire.OffsetPage]

_DEFAULT_WINDOW = 10_000
_ISSUES_PER_PAGE = 100
_IDS_PER_PAGE = 1000
_OVERLAP = 2
_SECOND = timedelta(seconds=1)


@dataclass(frozen=True)
class _Reading:
    fields: Sequence[str]
    history: bool
    size: BatchSize
    is_archived: bool = False


class DataCenter(Source):
    def __init__(self, site: Site, to_fetch: Callable[[], FieldsToFetch]) -> None:
        super().__init__(site, to_fetch)
        self._size = BatchSize(_ISSUES_PER_PAGE)
        self._versions = _Reading(["created", "updated"], False, BatchSize(_IDS_PER_PAGE))

    def count(self, query: str) -> int:
        return self._search(self._versions, query, 0, 1).value.total

    def ids(self, query: str) -> Iterator[list[str]]:
        return ([issue.id for issue in issues] for _, issues in self._scan(self._versions, query))

    def keys(self, query: str) -> dict[str, str]:
        return {issue.id: issue.key for _, issues in self._scan(self._versions, query) for issue in issues}

    def some_ids(self, query: str, most: int) -> list[str]:
        return [issue.id for issue in self._search(self._versions, query, 0, most).value.issues]

    def peek(self, ids: Sequence[str], fields: Sequence[str]) -> list[wire.RawIssue]:
        reading = _Reading(fields, False, BatchSize(_ISSUES_PER_PAGE))
        pages = self._side_by_side(ids, reading.size, partial(self._pages_by_id, reading))
        return [issue for page in pages for issue in page.value.issues]

    def issues(self, query: str, written: WrittenVersions, *, is_first_reading: bool = False) -> Iterator[Bundle]:
        # Little of what matches may be new, so look at versions first. Nor can a page leave out an unread issue.
        if written or not is_first_reading or self.unread.ids:
            return self._bundles(self._changed_ids(query, written))
        return self._paged_issues(query)

    def issues_by_id(self, ids: Sequence[str]) -> Iterator[Bundle]:
        return self._bundles(groups(ids, _ISSUES_PER_PAGE))

    def one_issue(self, id_: str) -> Bundle:
        return self._bundle_by_id([id_])

    def _paged_issues(self, query: str) -> Iterator[Bundle]:
        """If the pages cannot get past some issue, the rest are fetched by id."""
        done = set[str]()
        try:
            for page, issues in self._scan(self._whole_issues(), query):
                ids = [issue.id for issue in issues]
                yield self._bundle([page], ids)
                done.update(ids)
        except TransientError as error:
            if not error.may_be_size:
                raise
            self._size.restore()
            rest = ([id_ for id_ in ids if id_ not in done] for ids in self._changed_ids(query, {}))
            yield from self._bundles(filter(None, rest))

    def _changed_ids(self, query: str, written: WrittenVersions) -> Iterator[Sequence[str]]:
        for _, issues in self._scan(self._versions, query):
            changed = [issue.id for issue in issues if not is_written(issue, written)]
            yield from groups(changed, _ISSUES_PER_PAGE)

    def _whole_issues(self) -> _Reading:
        to_fetch = self.to_fetch()
        return _Reading(to_fetch.fields, to_fetch.history, self._size, is_archived=True)

    def _bundles(self, batches: Iterable[Sequence[str]]) -> Iterator[Bundle]:
        return in_order(self._site.tasks, self._bundle_by_id, batches, self._site.concurrency + 1)

    def _bundle_by_id(self, ids: Sequence[str]) -> Bundle:
        pages = self._in_turn(ids, self._size, partial(self._pages_by_id, self._whole_issues()))
        return self._bundle(pages, ids)

    def _pages_by_id(self, reading: _Reading, ids: Sequence[str]) -> list[Page]:
        # Unvalidated, or an issue deleted since it was listed would fail the whole request.
        page = self._search(reading, f"id in ({', '.join(ids)})", 0, len(ids), validateQuery=False)
        arrived = {issue.id for issue in page.value.issues}
        rest = [id_ for id_ in ids if id_ not in arrived]
        return [page, *self._pages_by_id(reading, rest)] if 0 < len(rest) < len(ids) else [page]

    def _bundle(self, pages: Sequence[Page], ids: Sequence[str]) -> Bundle:
        to_fetch = self.to_fetch()
        bundle = Bundle(to_fetch.tracking)
        for page in pages:
            bundle.add("issues", page)
        bundle.keep_only(ids)
        again = [id_ for id_ in ids if id_ not in bundle.raw or (to_fetch.history and bundle.needs_second_look(id_))]
        self._fetch_singly(bundle, again, history=to_fetch.history)
        return self._complete(bundle)

    def _scan(self, reading: _Reading, query: str) -> Iterator[tuple[Page, list[wire.RawIssue]]]:
        """Each page, with those of its issues that no earlier page had."""
        # Only issues of the last two pages' seconds can come again.
        recent: dict[datetime, set[str]] = {}
        horizon = timestamps.EPOCH
        for page in self._pages(reading, query):
            fresh = []
            for issue in page.value.issues:
                ids = recent.setdefault(_second_of(issue) or horizon, set())
                if issue.id not in ids:
                    ids.add(issue.id)
                    fresh.append(issue)
            if fresh:
                recent = {second: ids for second, ids in recent.items() if second >= horizon}
                horizon = _second_of(fresh[0]) or horizon
                yield page, fresh

    def _pages(self, reading: _Reading, query: str) -> Iterator[Page]:
        onwards = None
        while True:
            ordered = f"{jql.all_of(query, onwards)} ORDER BY created ASC, key ASC"
            for page, is_last in self._window(reading, ordered):
                yield page
                if is_last:
                    return
            seconds = list(filter(None, map(_second_of, page.value.issues)))
            if not seconds:
                raise FlowError(f"Jira's search cannot get past {page.value.issues[-1].key}, whose created is no date.")
            second = seconds[-1]
            if second == seconds[0]:  # An import's one timestamp: `created` cannot move on.
                that_second = jql.since("created", second), jql.before("created", second + _SECOND)
                yield from self._pages_by_key(reading, jql.all_of(query, *that_second))
                second += _SECOND
            onwards = jql.since("created", second)

    def _pages_by_key(self, reading: _Reading, query: str) -> Iterator[Page]:
        """`key >` compares only within one project, so the projects already passed are named."""
        onwards = None
        passed = set[str]()
        pivots = set[str]()
        while True:
            for page, is_last in self._window(reading, f"{jql.all_of(query, onwards)} ORDER BY key ASC"):
                yield page
                if is_last:
                    return
                passed.update(map(_project_of, page.value.issues))
            pivot = page.value.issues[-1]
            if pivot.key in pivots:
                raise FlowError(f"Jira's search does not move past {pivot.key}.")
            pivots.add(pivot.key)
            same_project = jql.all_of(jql.one_of("project", [_project_of(pivot)]), f"key > {jql.quote(pivot.key)}")
            onwards = jql.any_of(jql.one_of("project", sorted(passed), "not in"), same_project)

    def _window(self, reading: _Reading, query: str) -> Iterator[tuple[Page, bool]]:
        """Pages, for as long as each meets the one before, and whether each is the result's last."""
        ask = partial(reading.size.fit, partial(self._search, reading, query, 0))
        first = self._unless_hollow(ask, lambda page: not page.value.issues)
        previous = first.value
        size = len(previous.issues)  # The server cuts a page to its own limit silently.
        yield first, size >= previous.total
        step = size - min(_OVERLAP, size - 1)
        window = previous.max_result_window or _DEFAULT_WINDOW
        past_last_page = previous.total - size + step
        past_window = window - size + 1
        starts = range(step, min(past_last_page, past_window), step)
        fetch = partial(self._search, reading, query, size=size)
        with closing(in_order(self._site.requests, fetch, starts, 2 * self._site.concurrency)) as pages:
            for start in starts:
                try:
                    page = next(pages)
                except TransientError as error:
                    reading.size.shrink_or_raise(size, error)
                    return
                if not _meet(previous, page.value, overlap=size - step):
                    return
                reading.size.note_success()
                previous = page.value
                yield page, start + len(previous.issues) >= previous.total

    def _search(self, reading: _Reading, query: str, start: int, size: int, **more: Any) -> Page:
        def check(page: wire.OffsetPage) -> None:
            if reading is not self._versions:
                require_whole(page.issues, reading.fields, history=reading.history)
            elif not all(issue.fields.get("created") for issue in page.issues):  # A bad date must not stop a listing.
                raise ValueError("an issue has no created")
            if not page.issues and start < page.total:
                raise ValueError(f"it is empty at {start} of {page.total}")

        body = {"jql": query, "startAt": start, "maxResults": size, "fields": reading.fields, **more}
        if reading.history:
            body["expand"] = ["changelog"]
        options = {"check": check, "can_shrink": size > 1, "is_private": not reading.is_archived}
        return self._query("search", wire.OffsetPage, body=body, **options)


def _meet(earlier: wire.OffsetPage, later: wire.OffsetPage, overlap: int) -> bool:
    """Two pages that share an issue leave no gap between them."""
    if not overlap:
        return bool(later.issues) and earlier.total == later.total
    return not {issue.id for issue in earlier.issues}.isdisjoint(issue.id for issue in later.issues)


def _second_of(issue: wire.RawIssue) -> datetime | None:
    created = values.instant(issue.fields["created"])
    return created and created.replace(microsecond=0)


def _project_of(issue: wire.RawIssue) -> str:
    return issue.key.rpartition("-")[0]
