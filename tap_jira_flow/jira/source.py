"""What Cloud and Data Center have in common as a source of issues."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.batches import groups, shrinking
from tap_jira_flow.jira.bundle import SHAPES, Bundle
from tap_jira_flow.jira.http import RefusedError, Reply
from tap_jira_flow.jira.retry import BatchSize, TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.unread import Unread
from tap_jira_flow.model import parts, timestamps, values
from tap_jira_flow.model.changes import Tracking
from tap_jira_flow.model.columns import FieldIds

logger = logging.getLogger(__name__)
_T = TypeVar("_T")

# The issue versions that need no fetching: `updated` in epoch milliseconds, by id.
WrittenVersions = Mapping[str, int]


@dataclass(frozen=True)
class FieldsToFetch:
    """What to fetch of each issue."""

    fields: Sequence[str]
    has_list_field: bool
    history: bool
    tracking: Tracking | None = None
    field_ids: FieldIds = field(default_factory=dict)


class Source(ABC):
    def __init__(self, site: Site, to_fetch: Callable[[], FieldsToFetch]) -> None:
        """`to_fetch` may wait for the look-up tables, so it is called only when an issue is about to be fetched."""
        self._site = site
        self.to_fetch = cache(to_fetch)
        # Whether Cloud's bulk changelog may be asked for the tracked fields alone.
        self.trusts_history_filter = True
        self.unread = Unread()  # These are left out of every answer.

    @abstractmethod
    def issues(self, query: str, written: WrittenVersions, *, is_first_reading: bool = False) -> Iterator[Bundle]:
        """The issues that match, with whole histories, oldest `created` first: an order that no edit can disturb."""

    @abstractmethod
    def issues_by_id(self, ids: Sequence[str]) -> Iterator[Bundle]:
        """Those of the issues that still exist, with whole histories."""

    @abstractmethod
    def one_issue(self, id_: str) -> Bundle:
        """Empty, if it is gone or set aside."""

    @abstractmethod
    def peek(self, ids: Sequence[str], fields: Sequence[str]) -> list[wire.RawIssue]:
        """A few fields of the issues. The answers are not archived."""

    @abstractmethod
    def some_ids(self, query: str, most: int) -> list[str]:
        """The ids of a few issues that match, for one request."""

    def any_id(self, query: str) -> str | None:
        return next(iter(self.some_ids(query, 1)), None)

    @abstractmethod
    def ids(self, query: str) -> Iterator[list[str]]:
        """The ids that match, a page at a time."""

    @abstractmethod
    def keys(self, query: str) -> dict[str, str]:
        """The key of each issue that matches, by id, oldest `created` first."""

    @abstractmethod
    def count(self, query: str) -> int:
        """An estimate, good for progress and not for proof."""

    def expect(self, query: str, *, with_keys: bool = False) -> None:  # noqa: B027
        """A hint that `issues`, or else `keys`, is about to be called with this query."""

    def _query(self, route: str, shape: type[_T], **options: Any) -> Reply[_T]:
        try:
            return self._site.request(route, shape, **options)
        except RefusedError as error:
            if error.status == 400 and self._site.settings.jql:
                raise SettingError(f"jql: {error}") from None
            raise

    def _side_by_side(
        self, ids: Sequence[str], size: BatchSize, fetch: Callable[[Sequence[str]], list[_T]]
    ) -> list[_T]:
        """Fetches `ids` in groups, all at once."""
        answers = self._site.requests.map(partial(self._in_turn, size=size, fetch=fetch), groups(ids, size.value))
        return [reply for replies in answers for reply in replies]

    def _in_turn(self, ids: Sequence[str], size: BatchSize, fetch: Callable[[Sequence[str]], list[_T]]) -> list[_T]:
        """Fetches `ids` in groups. An issue that fails alone is missing, which leaves it to its own route."""

        def excuse(id_: str, error: TransientError) -> None:
            self.unread.raise_unless_own_fault(lambda other: fetch([other]), id_, error)

        return shrinking(self.unread.without(ids), size, fetch, excuse)

    def _each(self, fetch: Callable[[str], _T], ids: Sequence[str]) -> dict[str, _T | None]:
        """Asks for each issue alone, all at once. One that has to be set aside gets None."""
        ids = self.unread.without(ids)
        return dict(zip(ids, self._site.requests.map(partial(self.unread.attempt, fetch), ids), strict=True))

    def _complete(self, bundle: Bundle) -> Bundle:
        """Leaves in it only the issues that are whole."""
        self._fetch_cut_lists(bundle)
        for id_ in self.unread.without(bundle.raw):
            flaw = bundle.flaw(id_)
            if flaw:
                self.unread.set_aside(id_, flaw)
        bundle.drop(self.unread.ids)
        return bundle

    def _unless_hollow(self, ask: Callable[[], _T], is_empty: Callable[[_T], bool]) -> _T:
        """An empty result would move the bookmark, so it must come twice, and to credentials that still work."""
        answer = ask()
        if is_empty(answer):
            answer = ask()
        if is_empty(answer):
            self._site.identify()
        return answer

    def _fetch_cut_lists(self, bundle: Bundle) -> None:
        """Jira embeds only a page of an issue's comments and worklogs."""
        for name in sorted(parts.PAGED_FIELDS.keys() & set(self.to_fetch().fields)):
            cut = [id_ for id_ in bundle.raw if bundle.is_cut(id_, name) or self._lacks_audience(bundle.raw[id_], name)]
            pages_by_id = self._each(partial(self._list_pages, name), cut)
            for id_, pages in pages_by_id.items():
                for page in pages or ():
                    bundle.add(name, page, id_)
            self._keep_unless_gone(bundle, [id_ for id_, pages in pages_by_id.items() if pages == []], name)

    def _lacks_audience(self, issue: wire.RawIssue, name: str) -> bool:
        """Data Center says which of a service desk's comments are internal only on the comments' own route."""
        if name != "comment" or self._site.is_cloud:
            return False
        is_service_desk = values.part(issue.fields.get("project"), "projectTypeKey") == "service_desk"
        return is_service_desk and bool(parts.entries(issue.fields, name))

    def _keep_unless_gone(self, bundle: Bundle, ids: Sequence[str], name: str) -> None:
        """A list is also missing where time tracking is off. An issue that is still there keeps what it embeds."""
        for id_, reply in self._each(partial(self._own_route, {"fields": "updated"}, is_private=True), ids).items():
            if reply:
                logger.warning("Jira answers 404 for the %ss of %s, so some may be missing.", name, reply.value.key)
            else:
                self._site.identify()
                bundle.drop([id_])

    def _list_pages(self, name: str, id_: str) -> list[Reply[Any]]:
        """Nothing, if Jira finds no such list."""
        expand = "properties" if name == "comment" and not self._site.is_cloud else None
        pages: list[Reply[Any]] = []
        start = 0

        def check(page: wire.CommentPage | wire.WorklogPage) -> None:
            if not page.entries and start < page.total:
                raise ValueError(f"it is empty at {start} of {page.total}")
            if pages and page.entries and page.entries == pages[-1].value.entries:
                raise ValueError("it repeats the page before")

        while not pages or start < pages[-1].value.total:
            query = {"startAt": start, "maxResults": 1000, "expand": expand}
            try:
                pages.append(self._site.request(f"issue/{id_}/{name}", SHAPES[name], query=query, check=check))
            except RefusedError as error:
                if error.status != 404:
                    raise
                return []
            start += len(pages[-1].value.entries)
        return pages

    def _fetch_singly(self, bundle: Bundle, ids: Sequence[str], *, history: bool) -> None:
        fields = self.to_fetch().fields
        query = {"fields": ",".join(fields), "expand": "changelog" if history else None}

        def check(issue: wire.RawIssue) -> None:
            require_whole([issue], fields, history=history)

        def fetch(id_: str) -> Reply[wire.RawIssue] | None:
            try:
                return self._own_route(query, id_, check=check)
            except RefusedError as error:
                # Data Center answers 403 for an issue that has been hidden, and so is missing from search too.
                if error.status == 403 and not self._site.is_cloud and id_ not in bundle.raw:
                    return None
                raise

        replies = self._each(fetch, ids)
        for reply in filter(None, replies.values()):
            bundle.add("issue", reply)
        gone = [id_ for id_, reply in replies.items() if not reply]
        if gone:
            self._site.identify()
            bundle.drop(gone)

    def _own_route(self, query: dict[str, Any], id_: str, **options: Any) -> Reply[wire.RawIssue] | None:
        """None, if the issue is gone. No other route can say so."""
        try:
            return self._site.request(f"issue/{id_}", wire.RawIssue, query=query, **options)
        except RefusedError as error:
            if error.status != 404:
                raise
            return None


def require_whole(issues: Iterable[wire.RawIssue], fields: Sequence[str], *, history: bool) -> None:
    """Jira sends null for an empty field. One that the clocks need and that is absent marks a hollow answer."""
    needed = [name for name in ("created", "updated", "status") if name in fields]
    for issue in issues:
        for name in needed:
            if not issue.fields.get(name):
                raise ValueError(f"{issue.key} has no {name}")
            if name != "status" and not values.instant(issue.fields[name]):
                raise ValueError(f"the date in {name} of {issue.key} cannot be read")
        if history and issue.changelog is None:
            raise ValueError(f"{issue.key} has no changelog")


def is_written(issue: wire.RawIssue, written: WrittenVersions) -> bool:
    if issue.id not in written:
        return False
    updated = values.instant(issue.fields.get("updated"))
    return updated is not None and written[issue.id] == timestamps.epoch_ms(updated)
