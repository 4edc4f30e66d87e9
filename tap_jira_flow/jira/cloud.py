"""Jira Cloud: list ids by cursor, then fetch issues and histories through the bulk routes."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.batches import groups, in_order, shrinking
from tap_jira_flow.jira.bulk_changelog import BulkChangelog, Pages, Tokens, with_token
from tap_jira_flow.jira.bundle import Bundle
from tap_jira_flow.jira.changelog_pages import pages_of
from tap_jira_flow.jira.http import RefusedError, Reply
from tap_jira_flow.jira.retry import BatchSize
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import FieldsToFetch, Source, WrittenVersions, is_written, require_whole
from tap_jira_flow.jira.tracking import history_filter
from tap_jira_flow.jira.whole_histories import FormerMembers, filter_pays, needing_whole_histories
from tap_jira_flow.model.issue import Issue

logger = logging.getLogger(__name__)

_IDS_PER_PAGE = 5000
_ISSUES_PER_BUNDLE = 1000  # The most that one bulk changelog may cover.
_FAIR_SAMPLE = 100  # Of issues read both with the filter and whole, to judge by whether it pays.
_PLAIN_BATCH = 500
_HEAVY_BATCH = 100  # Jira allows more only without list fields and changelogs.
_EMBEDDED_HISTORIES = 40
_MOST_EMPTY_PAGES = 1000
_COMMIT_DELAY = timedelta(seconds=10)  # How long after its `updated` a change may still be invisible.


class _Batch(NamedTuple):
    """Issue ids and, once it is asked for, their bulk changelog with the filter that it was asked by."""

    ids: Sequence[str]
    field_ids: list[str] | None = None
    changelog: Future[Pages] | None = None


class _Search(NamedTuple):
    first_page: Future[wire.IdPage]
    page_after: Callable[[str], wire.IdPage]


class Cloud(Source):
    def __init__(self, site: Site, to_fetch: Callable[[], FieldsToFetch]) -> None:
        super().__init__(site, to_fetch)
        self._changelog = BulkChangelog(site)
        self._plain = BatchSize(_PLAIN_BATCH)
        self._heavy = BatchSize(_HEAVY_BATCH)
        self._filter_trial: Future[None] | None = None
        self._is_filter_worthwhile = True
        self._former_members = FormerMembers()
        self._expected: dict[tuple[str, str], _Search] = {}

    def count(self, query: str) -> int:
        return self._query("search/approximate-count", wire.Count, body={"jql": query}, is_private=True).value.count

    def some_ids(self, query: str, most: int) -> list[str]:
        body = {"jql": query, "fields": ["id"], "maxResults": most}
        page = self._query("search/jql", wire.IdPage, body=body, is_private=True).value
        return [issue.id for issue in page.issues]

    def peek(self, ids: Sequence[str], fields: Sequence[str]) -> list[wire.RawIssue]:
        size = self._plain if fields == ["updated"] else self._heavy
        replies = self._side_by_side(ids, size, partial(self._bulk_issues, fields=fields, is_archived=False))
        return [issue for reply in replies for issue in reply.value.issues]

    def issues(self, query: str, written: WrittenVersions, *, is_first_reading: bool = False) -> Iterator[Bundle]:
        def batches() -> Iterator[Sequence[str]]:
            for number, page in enumerate(self.ids(query)):
                if is_first_reading and number == 0 and not written:
                    self._filter_trial = self._site.tasks.submit(self._try_history_filter, page)
                yield from groups(page, _ISSUES_PER_BUNDLE)

        yield from self._bundles(batches(), written, may_filter=is_first_reading)
        yield from self.issues_by_id(self._former_members.take())

    def issues_by_id(self, ids: Sequence[str]) -> Iterator[Bundle]:
        return self._bundles(groups(ids, _ISSUES_PER_BUNDLE), {}, may_filter=False)

    def one_issue(self, id_: str) -> Bundle:
        return self._bundle(self._start_changelog([id_], may_filter=False), {})

    def ids(self, query: str) -> Iterator[list[str]]:
        return (list(page) for page in self._key_pages(query, "id"))

    def keys(self, query: str) -> dict[str, str]:
        return {id_: key for page in self._key_pages(query, "key") for id_, key in page.items()}

    def expect(self, query: str, *, with_keys: bool = False) -> None:
        field = "key" if with_keys else "id"
        self._expected[query, field] = self._start_search(query, field)

    def _start_search(self, query: str, field: str) -> _Search:
        body = {"jql": f"{query} ORDER BY created ASC, key ASC", "fields": [field]}
        size = BatchSize(_IDS_PER_PAGE, smallest=_HEAVY_BATCH)

        def fetch(token: str | None) -> wire.IdPage:
            return self._unless_hollow(partial(self._id_page, body, size, token), _is_empty)

        return _Search(self._site.requests.submit(fetch, None), fetch)

    def _key_pages(self, query: str, field: str) -> Iterator[dict[str, str]]:
        """Keys by id. Pages are large only if `field` is `id` or `key`, and with `id` the keys may be empty."""
        search = self._expected.pop((query, field), None) or self._start_search(query, field)
        tokens = Tokens("search/jql")
        previous = set[str]()
        empty_pages = 0
        upcoming: Future[wire.IdPage] | None = search.first_page
        while upcoming:
            page = upcoming.result()
            token = tokens.fresh(page)
            upcoming = self._site.requests.submit(search.page_after, token) if token else None
            _heed_warnings(page)
            listed = {issue.id: issue.key for issue in page.issues}
            empty_pages = 0 if listed else empty_pages + 1
            if empty_pages > _MOST_EMPTY_PAGES:
                raise FlowError(f"Jira's search gave {_MOST_EMPTY_PAGES} empty pages in a row and no end.")
            new = {id_: key for id_, key in listed.items() if id_ not in previous}
            if new:
                previous = set(listed)
                yield new

    def _id_page(self, body: dict[str, Any], size: BatchSize, token: str | None) -> wire.IdPage:
        """A token is tied to its request, so only the first page can settle the size."""

        def search(most: int) -> wire.IdPage:
            request = with_token(body | {"maxResults": most}, token)
            can_shrink = not token and most > size.smallest
            return self._query("search/jql", wire.IdPage, body=request, can_shrink=can_shrink, is_private=True).value

        return search(size.value) if token else size.fit(search)

    def _bundles(
        self, listed: Iterable[Sequence[str]], written: WrittenVersions, *, may_filter: bool
    ) -> Iterator[Bundle]:
        """Only a first reading is large enough to gain by the filter, which hides changes of parent and links."""
        start = partial(self._start_changelog, may_filter=may_filter)
        batches = map(_Batch, listed) if written else _one_early(map(start, listed))
        ahead = 2 + self._site.concurrency // 4
        return in_order(self._site.tasks, partial(self._bundle, written=written), batches, ahead)

    def _start_changelog(self, ids: Sequence[str], *, may_filter: bool) -> _Batch:
        ids = self.unread.without(ids)
        if not (ids and self.to_fetch().history and self._changelog.is_available):
            return _Batch(ids)
        field_ids = self._history_filter() if may_filter and self._is_filter_worthwhile else None
        return _Batch(ids, field_ids, self._site.requests.submit(self._changelog.fetch, ids, field_ids))

    def _bundle(self, batch: _Batch, written: WrittenVersions) -> Bundle:
        to_fetch = self.to_fetch()
        bundle = Bundle(to_fetch.tracking)
        if written:
            versions = self.peek([id_ for id_ in batch.ids if id_ in written], ["updated"])
            unchanged = {issue.id for issue in versions if is_written(issue, written)}
            batch = self._start_changelog([id_ for id_ in batch.ids if id_ not in unchanged], may_filter=False)
        if batch.changelog:
            self._fetch(bundle, batch.ids, history=False)
            self._add_bulk_history(bundle, batch, batch.changelog.result())
        elif to_fetch.history:
            self._fetch_embedded(bundle, batch.ids)
        else:
            self._fetch(bundle, batch.ids, history=False)
        return self._complete(bundle)

    def _history_filter(self) -> list[str] | None:
        return history_filter(self.to_fetch().tracking) if self.trusts_history_filter else None

    def _try_history_filter(self, ids: Sequence[str]) -> None:
        to_fetch = self.to_fetch()
        field_ids = self._history_filter()
        if not (to_fetch.history and field_ids and self._changelog.is_available):
            return
        if self._changelog.filter_misses_changes(ids, field_ids, to_fetch.tracking):
            logger.warning("On this site the changelog's filter misses old changes. Reading whole histories instead.")
            self.trusts_history_filter = False

    def _add_bulk_history(self, bundle: Bundle, batch: _Batch, pages: Pages) -> None:
        if self._filter_trial:
            self._filter_trial.result()
        if batch.field_ids and not self.trusts_history_filter:
            pages = self._changelog.fetch(batch.ids, None)
        elif batch.field_ids and pages:
            pages = self._with_whole_histories(bundle, pages)
        self._former_members.note_histories(pages, bundle.raw.values(), self.to_fetch().field_ids)
        for page in pages:
            bundle.add("bulk_changelog", page)
        if any(page.value.issue_change_logs for page in pages):
            self._verify_bulk_history(bundle)
        else:
            self._fetch_embedded(bundle, list(bundle.raw))

    def _with_whole_histories(self, bundle: Bundle, filtered: Pages) -> Pages:
        """Nothing, if the route fails."""
        to_fetch = self.to_fetch()
        ids = needing_whole_histories(bundle.raw.values(), to_fetch.field_ids) if to_fetch.tracking else []
        if to_fetch.tracking:
            self._former_members.note_filtered(bundle.raw.keys() - set(ids))
        if not ids:
            return filtered
        whole = self._changelog.fetch(ids, None)  # Not queued behind later bundles, which all wait for this one.
        if whole and len(ids) >= _FAIR_SAMPLE and not filter_pays(filtered, whole):
            self._is_filter_worthwhile = False
        return whole and filtered + whole

    def _verify_bulk_history(self, bundle: Bundle) -> None:
        """Bulk histories have no total, and are not read at the same instant as their issues."""
        field_ids = self.to_fetch().field_ids
        flawed = set(filter(bundle.flaw, bundle.raw))
        issues = [bundle.issue(id_) for id_ in bundle.raw if id_ not in flawed]
        just_edited = {issue.id for issue in issues if issue.updated >= self._site.now - _COMMIT_DELAY}
        doubtful = [issue for issue in issues if issue.is_doubtful or issue.has_doubtful_changes(field_ids)]
        again = flawed | just_edited | {issue.id for issue in doubtful}
        self._fetch_embedded(bundle, sorted(again))
        looked_twice = [issue for issue in doubtful if issue.id in bundle.raw and issue.id not in just_edited]
        if any(_lacked_entries(issue, bundle.issue(issue.id)) for issue in looked_twice if not bundle.flaw(issue.id)):
            # The bulk route left entries out, so what it says of the other issues proves nothing.
            self._fetch_embedded(bundle, [issue.id for issue in issues if issue.id not in again])

    def _fetch_embedded(self, bundle: Bundle, ids: Sequence[str]) -> None:
        """The embedded history, then its pages where it may be cut, then the issue's own route if doubt remains."""
        is_second_look = bool(bundle.parts)
        self._fetch(bundle, ids, history=True)
        ids = [id_ for id_ in ids if id_ in bundle.raw]
        cut = [id_ for id_ in ids if bundle.is_short(id_) or _may_be_cut(bundle.raw[id_])]
        unpaged = self._fetch_pages(bundle, cut)
        unsure = cut if is_second_look else ids
        again = [id_ for id_ in unsure if id_ in unpaged or bundle.needs_second_look(id_)]
        self._fetch_singly(bundle, again, history=True)
        self._fetch_pages(bundle, [id_ for id_ in again if id_ in bundle.raw and bundle.is_short(id_)])

    def _fetch(self, bundle: Bundle, ids: Sequence[str], *, history: bool) -> None:
        to_fetch = self.to_fetch()
        size = self._heavy if history or to_fetch.has_list_field else self._plain
        fetch = partial(self._bulk_issues, fields=to_fetch.fields, history=history)
        bundle.drop(ids)
        for reply in self._side_by_side(ids, size, fetch):
            bundle.add("issues", reply)
        # Deleted issues are left out without a word, and so is everything in a hollow answer.
        self._fetch_singly(bundle, [id_ for id_ in ids if id_ not in bundle.raw], history=history)

    def _bulk_issues(
        self, ids: Sequence[str], fields: Sequence[str], *, history: bool = False, is_archived: bool = True
    ) -> list[Reply[wire.IssuePage]]:
        def check(page: wire.IssuePage) -> None:
            require_whole(page.issues, fields, history=history)
            if page.issue_errors and not page.issues:
                raise ValueError(f"issue {page.issue_errors[0].id}: {page.issue_errors[0].error_message}")

        again = partial(self._bulk_issues, fields=fields, history=history, is_archived=is_archived)
        body = {"issueIdsOrKeys": ids, "fields": fields} | ({"expand": ["changelog"]} if history else {})
        options = {"check": check, "can_shrink": len(ids) > 1, "is_private": not is_archived}
        try:
            reply = self._site.request("issue/bulkfetch", wire.IssuePage, body=body, **options)
        except RefusedError as error:
            if error.status not in {400, 413} or len(ids) <= _HEAVY_BATCH:
                raise
            self._plain.limit(_HEAVY_BATCH)
            return shrinking(ids, self._plain, again)
        arrived = {issue.id for issue in reply.value.issues}
        missing = [id_ for id_ in ids if id_ not in arrived]
        if reply.value.issue_errors and 0 < len(missing) < len(ids):
            return [reply, *shrinking(missing, BatchSize((len(missing) + 1) // 2), again)]
        return [reply]

    def _fetch_pages(self, bundle: Bundle, ids: Sequence[str]) -> set[str]:
        """Gives the ids for which the route had nothing."""
        pages = {id_: replies or [] for id_, replies in self._each(partial(pages_of, self._site), ids).items()}
        for id_, replies in pages.items():
            for reply in replies:
                bundle.add("changelog", reply, id_)
        return {id_ for id_, replies in pages.items() if not any(reply.value.values for reply in replies)}


def _one_early(batches: Iterable[_Batch]) -> Iterator[_Batch]:
    """A changelog takes longest. Each is asked for a batch early, or the last would keep the run waiting alone."""
    previous = None
    for batch in batches:
        if previous:
            yield previous
        previous = batch
    if previous:
        yield previous


def _is_empty(page: wire.IdPage) -> bool:
    return not page.issues and not page.next_page_token


def _lacked_entries(first: Issue, second: Issue) -> bool:
    """Whether a second look at the same version found more history."""
    is_different = second.timeline.visits != first.timeline.visits or len(second.changes) != len(first.changes)
    return second.updated == first.updated and is_different


def _may_be_cut(issue: wire.RawIssue) -> bool:
    """Nothing promises that the embedded `total` is the true count."""
    entries = issue.changelog.histories if issue.changelog else None
    return len(entries or ()) >= _EMBEDDED_HISTORIES


def _heed_warnings(page: wire.IdPage) -> None:
    for warning in page.warnings or ():
        if "LIMIT_EXCEEDED" in str(warning):
            raise FlowError(f"Jira cut the search short, so issues would be missing. Simplify jql. It said: {warning}")
        logger.warning("Jira's search warns: %s", warning)
