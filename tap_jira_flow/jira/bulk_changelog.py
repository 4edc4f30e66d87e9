"""Cloud's bulk changelog: the histories of up to 1,000 issues, of the tracked fields alone where that is safe."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from typing import Any

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.http import RefusedError, Reply
from tap_jira_flow.jira.retry import TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.model.changes import Tracking, is_link

logger = logging.getLogger(__name__)

Pages = list[Reply[wire.BulkChangelogPage]]
_SAMPLED_OLDEST = 20
_SAMPLED_OTHERS = 30


class BulkChangelog:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.is_available = not site.http.is_anonymous

    def fetch(self, ids: Sequence[str], field_ids: Sequence[str] | None, *, is_archived: bool = True) -> Pages:
        """Nothing, if the route fails: the embedded changelog comes in smaller requests and stands in."""
        body: dict[str, Any] = {"issueIdsOrKeys": ids, "maxResults": 10_000}
        if field_ids:
            body["fieldIds"] = field_ids
        options = {"is_optional": True, "can_shrink": True, "is_private": not is_archived}
        tokens = Tokens("changelog/bulkfetch")
        pages: Pages = []
        token = None
        try:
            while token or not pages:
                request = with_token(body, token)
                pages.append(self._site.request("changelog/bulkfetch", wire.BulkChangelogPage, body=request, **options))
                token = tokens.fresh(pages[-1].value)
        except (RefusedError, TransientError) as error:
            if isinstance(error, TransientError) and not error.may_be_size:
                raise
            if self.is_available:
                logger.warning("%s Reading histories by the slower routes.", error)
            if isinstance(error, RefusedError):
                self.is_available = False
            return []
        return pages

    def filter_misses_changes(self, ids: Sequence[str], field_ids: Sequence[str], tracking: Tracking | None) -> bool:
        """Tries the filter on a sample of `ids`, which are oldest first.

        Old or migrated items may lack a field id. A history that lost only its earliest changes would look whole.
        """
        stride = len(ids) // _SAMPLED_OTHERS + 1
        sample = list(dict.fromkeys([*ids[:_SAMPLED_OLDEST], *ids[::stride]]))
        # The whole first, so that an edit between the two requests is no miss.
        whole = _tracked_entries(self.fetch(sample, None, is_archived=False), tracking)
        if not whole:
            return False
        filtered = self.fetch(sample, field_ids, is_archived=False)
        return bool(filtered and whole - _tracked_entries(filtered, tracking))


class Tokens:
    def __init__(self, route: str) -> None:
        self._route = route
        self._used = set[str]()

    def fresh(self, page: wire.IdPage | wire.BulkChangelogPage) -> str | None:
        token = page.next_page_token
        if token in self._used:
            raise FlowError(f"Jira's {self._route} repeated a page token, so it would never end. Run again.")
        if token:
            self._used.add(token)
        return token


def with_token(body: dict[str, Any], token: str | None) -> dict[str, Any]:
    return {**body, "nextPageToken": token} if token else body


def _tracked_entries(pages: Pages, tracking: Tracking | None) -> set[tuple[str, ...]]:
    return {
        (str(log.issue_id), str(history.id), str(item.name))
        for page in pages
        for log in page.value.issue_change_logs
        for history in log.change_histories or ()
        for item in history.items or ()
        if item.is_status or (tracking and _is_filtered_for(item, tracking))
    }


def _is_filtered_for(item: wire.Item, tracking: Tracking) -> bool:
    if is_link(item.field_id, item.name):
        return False
    return tracking.column_of(item.field_id, item.name, item.fieldtype) not in {None, "parent_key"}
