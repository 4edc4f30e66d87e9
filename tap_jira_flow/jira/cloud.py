"""Jira Cloud: list ids by cursor, then fetch issues and status histories through the bulk routes."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from datetime import timedelta
from functools import partial
from typing import Any

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.batches import groups, in_order, shrinking
from tap_jira_flow.jira.bundle import Bundle
from tap_jira_flow.jira.http import RefusedError, Reply
from tap_jira_flow.jira.retry import BatchSize, TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Known, Source, Wanted, is_known, require_whole

logger = logging.getLogger(__name__)

_IDS_PER_PAGE = 5000
_ISSUES_PER_BUNDLE = 1000  # The most that one bulk changelog may cover.
_PLAIN_BATCH, _HEAVY_BATCH = 500, 100  # Jira allows more than 100 only without list fields and changelogs.
_EMBEDDED_HISTORIES = 40
_MOST_EMPTY_PAGES = 1000
_COMMIT_DELAY = timedelta(seconds=10)  # How long after its `updated` a change may still be invisible.


class Cloud(Source):
    def __init__(self, site: Site, wanted: Callable[[], Wanted]) -> None:
        super().__init__(site, wanted)
        self._has_bulk_changelog = not site.http.is_anonymous
        self._plain, self._heavy = BatchSize(_PLAIN_BATCH), BatchSize(_HEAVY_BATCH)

    def count(self, query: str) -> int:
        return self._query("search/approximate-count", wire.Count, body={"jql": query}).value.count

    def issues(self, query: str, known: Known) -> Iterator[Bundle]:
        listed = (ids for page in self.ids(query) for ids in groups(page, _ISSUES_PER_BUNDLE))
        return in_order(self._site.tasks, partial(self._bundle, known=known), listed, 2 + self._site.concurrency // 4)

    def ids(self, query: str) -> Iterator[list[str]]:
        body = {"jql": f"{query} ORDER BY created ASC, key ASC", "fields": ["id"]}
        size = BatchSize(_IDS_PER_PAGE, smallest=_HEAVY_BATCH)

        def search(token: str | None, most: int) -> wire.IdPage:
            # A token is tied to its request, so only the first page can settle the size.
            request = {
                "body": _with_token(body | {"maxResults": most}, token),
                "can_shrink": not token and most > size.smallest,
            }
            return self._query("search/jql", wire.IdPage, **request).value

        def fetch(token: str | None) -> wire.IdPage:
            ask = partial(search, token, size.value) if token else partial(size.fit, partial(search, None))
            return self._unless_hollow(ask, lambda page: not (page.issues or page.next_page_token))

        tokens, previous, empty_pages = _Tokens("search/jql"), set[str](), 0
        upcoming: Future[wire.IdPage] | None = self._site.requests.submit(fetch, None)
        while upcoming:
            page = upcoming.result()
            upcoming = self._site.requests.submit(fetch, token) if (token := tokens.fresh(page)) else None
            _heed_warnings(page)
            listed = dict.fromkeys(issue.id for issue in page.issues)
            empty_pages = 0 if listed else empty_pages + 1
            if empty_pages > _MOST_EMPTY_PAGES:
                raise FlowError(f"Jira's search gave {_MOST_EMPTY_PAGES} empty pages in a row and no end.")
            if ids := [id_ for id_ in listed if id_ not in previous]:
                previous = set(listed)
                yield ids

    def _bundle(self, ids: Sequence[str], known: Known) -> Bundle:
        bundle, wanted, ids = Bundle(), self._wanted(), self._changed(ids, known)
        if not wanted.history:
            self._fetch(bundle, ids, history=False)
        elif ids and self._has_bulk_changelog:
            changelogs = self._site.requests.submit(self._bulk_changelogs, ids)
            self._fetch(bundle, ids, history=False)
            for reply in changelogs.result():
                bundle.add("bulk_changelog", reply)
            if any(reply.value.issue_change_logs for reply in changelogs.result()):
                self._verify_bulk_history(bundle)
            else:
                self._fetch_embedded(bundle, list(bundle.raw))
        else:
            self._fetch_embedded(bundle, ids)
        return bundle

    def _changed(self, ids: Sequence[str], known: Known) -> Sequence[str]:
        suspects = [id_ for id_ in ids if id_ in known]
        replies = shrinking(suspects, self._plain, partial(self._bulk_issues, fields=["updated"], history=False))
        unchanged = {issue.id for reply in replies for issue in reply.value.issues if is_known(issue, known)}
        return [id_ for id_ in ids if id_ not in unchanged]

    def _verify_bulk_history(self, bundle: Bundle) -> None:
        """Bulk histories have no total, and are not read at the same instant as their issues."""
        issues = [bundle.issue(id_) for id_ in bundle.raw]
        just_edited = {issue.id for issue in issues if issue.updated >= self._site.now - _COMMIT_DELAY}
        doubtful = [issue for issue in issues if issue.is_doubtful and issue.id not in just_edited]
        again = {*just_edited, *(issue.id for issue in doubtful)}
        self._fetch_embedded(bundle, sorted(again))
        pairs = [(old, bundle.issue(old.id)) for old in doubtful if old.id in bundle.raw]
        if any(new.updated == old.updated and new.timeline.visits != old.timeline.visits for old, new in pairs):
            # The bulk route left entries out, so its silence about other issues proves nothing.
            silent = [issue.id for issue in issues if not issue.timeline.has_history and issue.id not in again]
            self._fetch_embedded(bundle, silent)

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
        wanted = self._wanted()
        size = self._heavy if history or wanted.has_list_field else self._plain
        fetch = partial(shrinking, size=size, fetch=partial(self._bulk_issues, fields=wanted.fields, history=history))
        bundle.drop(ids)
        for replies in self._site.requests.map(fetch, groups(ids, size.value)):
            for reply in replies:
                bundle.add("issues", reply)
        # Deleted issues are left out without a word, and so is everything in a hollow answer.
        self._fetch_singly(bundle, [id_ for id_ in ids if id_ not in bundle.raw], history=history)

    def _bulk_issues(self, ids: Sequence[str], fields: Sequence[str], *, history: bool) -> list[Reply[wire.IssuePage]]:
        def check(page: wire.IssuePage) -> None:
            require_whole(page.issues, fields, history=history)
            if page.issue_errors and not page.issues:
                raise ValueError(f"issue {page.issue_errors[0].id}: {page.issue_errors[0].error_message}")

        again = partial(self._bulk_issues, fields=fields, history=history)
        body = {"issueIdsOrKeys": ids, "fields": fields} | ({"expand": ["changelog"]} if history else {})
        try:
            reply = self._site.request(
                "issue/bulkfetch", wire.IssuePage, body=body, check=check, can_shrink=len(ids) > 1
            )
        except RefusedError as error:
            if error.status not in {400, 413} or len(ids) <= _HEAVY_BATCH:
                raise
            self._plain.largest = self._plain.value = _HEAVY_BATCH
            return shrinking(ids, self._plain, again)
        arrived = {issue.id for issue in reply.value.issues}
        missing = [id_ for id_ in ids if id_ not in arrived]
        if reply.value.issue_errors and 0 < len(missing) < len(ids):
            return [reply, *shrinking(missing, BatchSize((len(missing) + 1) // 2), again)]
        return [reply]

    def _bulk_changelogs(self, ids: Sequence[str]) -> list[Reply[wire.BulkChangelogPage]]:
        """Nothing, if the route fails: the embedded changelog comes in smaller requests and stands in."""
        body = {"issueIdsOrKeys": ids, "fieldIds": ["status"], "maxResults": 10_000}
        fetch = partial(self._site.request, "changelog/bulkfetch", wire.BulkChangelogPage, is_optional=True)
        tokens = _Tokens("changelog/bulkfetch")
        try:
            replies = [fetch(body=body, can_shrink=True)]
            while token := tokens.fresh(replies[-1].value):
                replies.append(fetch(body=_with_token(body, token), can_shrink=True))
        except (RefusedError, TransientError) as error:
            if isinstance(error, TransientError) and not error.may_be_size:
                raise
            if self._has_bulk_changelog:
                logger.warning("%s Reading histories by the slower routes.", error)
            self._has_bulk_changelog &= isinstance(error, TransientError)
            return []
        return replies

    def _fetch_pages(self, bundle: Bundle, ids: Sequence[str]) -> set[str]:
        """Gives the ids for which the route had nothing."""
        pages = dict(zip(ids, self._site.requests.map(self._changelog_pages, ids), strict=True))
        for id_, replies in pages.items():
            for reply in replies:
                bundle.add("changelog", reply, id_)
        return {id_ for id_, replies in pages.items() if not any(reply.value.values for reply in replies)}

    def _changelog_pages(self, id_: str) -> list[Reply[wire.ChangelogPage]]:
        replies: list[Reply[wire.ChangelogPage]] = []
        start = 0
        while True:
            query = {"startAt": start, "maxResults": 100}
            try:
                replies.append(self._site.request(f"issue/{id_}/changelog", wire.ChangelogPage, query=query))
            except RefusedError:
                return []  # Deleted or blocked: the issue's own route tells which.
            page = replies[-1].value
            start += len(page.values)
            if not page.values or (page.is_last is not False if page.total is None else start >= page.total):
                return replies


class _Tokens:
    def __init__(self, route: str) -> None:
        self._route, self._used = route, set[str]()

    def fresh(self, page: wire.IdPage | wire.BulkChangelogPage) -> str | None:
        if token := page.next_page_token:
            if token in self._used:
                raise FlowError(f"Jira's {self._route} repeated a page token, so it would never end. Run again.")
            self._used.add(token)
        return token


def _with_token(body: dict[str, Any], token: str | None) -> dict[str, Any]:
    return {**body, "nextPageToken": token} if token else body


def _may_be_cut(issue: wire.RawIssue) -> bool:
    """Nothing promises that the embedded `total` is the true count."""
    return len((issue.changelog and issue.changelog.histories) or ()) >= _EMBEDDED_HISTORIES


def _heed_warnings(page: wire.IdPage) -> None:
    for warning in page.warnings or ():
        if "LIMIT_EXCEEDED" in str(warning):
            raise FlowError(f"Jira cut the search short, so issues would be missing. Simplify jql. It said: {warning}")
        logger.warning("Jira's search warns: %s", warning)
