"""What Cloud and Data Center have in common as a source of issues."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.bundle import Bundle
from tap_jira_flow.jira.http import RefusedError, Reply
from tap_jira_flow.jira.site import Site
from tap_jira_flow.model import timestamps

_T = TypeVar("_T")

# The issue versions that need no fetching: `updated` in epoch milliseconds, by id.
Known = Mapping[str, int]


@dataclass(frozen=True)
class Wanted:
    """What to fetch of each issue."""

    fields: Sequence[str]
    has_list_field: bool
    history: bool


class Source(ABC):
    def __init__(self, site: Site, wanted: Callable[[], Wanted]) -> None:
        """`wanted` may wait for the look-up tables, so it is called only when an issue is about to be fetched."""
        self._site, self._wanted = site, wanted

    @abstractmethod
    def issues(self, query: str, known: Known) -> Iterator[Bundle]:
        """The issues that match, with whole histories, oldest `created` first: an order that no edit can disturb."""

    @abstractmethod
    def ids(self, query: str) -> Iterator[list[str]]:
        """The ids that match, a page at a time."""

    @abstractmethod
    def count(self, query: str) -> int:
        """An estimate, good for progress and not for proof."""

    def _query(self, route: str, shape: type[_T], **options: Any) -> Reply[_T]:
        try:
            return self._site.request(route, shape, **options)
        except RefusedError as error:
            if error.status == 400 and self._site.settings.jql:
                raise SettingError(f"jql: {error}") from None
            raise

    def _unless_hollow(self, ask: Callable[[], _T], is_empty: Callable[[_T], bool]) -> _T:
        """An empty result would move the bookmark, so it must come twice, and to credentials that still work."""
        if is_empty(answer := ask()) and is_empty(answer := ask()):
            self._site.identify()
        return answer

    def _fetch_singly(self, bundle: Bundle, ids: Sequence[str], *, history: bool) -> None:
        """The issue's own route is the only one that says when an issue is gone."""
        fields = self._wanted().fields
        query = {"fields": ",".join(fields), "expand": "changelog" if history else None}

        def check(issue: wire.RawIssue) -> None:
            require_whole([issue], fields, history=history)

        def fetch(id_: str) -> Reply[wire.RawIssue] | None:
            try:
                return self._site.request(f"issue/{id_}", wire.RawIssue, query=query, check=check)
            except RefusedError as error:
                # Data Center answers 403 for an issue that has been hidden, and so is missing from search too.
                if error.status == 404 or (error.status == 403 and not self._site.is_cloud and id_ not in bundle.raw):
                    return None
                raise

        replies = dict(zip(ids, self._site.requests.map(fetch, ids), strict=True))
        for reply in filter(None, replies.values()):
            bundle.add("issue", reply)
        if gone := [id_ for id_, reply in replies.items() if not reply]:
            self._site.identify()
            bundle.drop(gone)


def require_whole(issues: Iterable[wire.RawIssue], fields: Sequence[str], *, history: bool) -> None:
    """Jira sends null for an empty field. One that the clocks need and that is absent marks a hollow answer."""
    needed = [name for name in ("created", "updated", "status") if name in fields]
    for issue in issues:
        for name in needed:
            if not issue.fields.get(name):
                raise ValueError(f"{issue.key} has no {name}")
        if history and issue.changelog is None:
            raise ValueError(f"{issue.key} has no changelog")


def is_known(issue: wire.RawIssue, known: Known) -> bool:
    return issue.id in known and known[issue.id] == timestamps.epoch_ms(timestamps.parse(issue.fields["updated"]))
