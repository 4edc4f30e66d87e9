"""Lists the ids and keys of the scope's issues, for a reconciliation or a share of the rolling refresh."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple

from tap_jira_flow.jira import jql
from tap_jira_flow.jira.source import Source
from tap_jira_flow.sync.watermark import Watermark


class Listing(NamedTuple):
    """Keys by id."""

    recent: dict[int, str]  # Those that a first run would take. Empty if this run is one: they are what it writes.
    older: dict[int, str]  # The rest, which a backfill may have brought.


def list_scope(source: Source, scope: str, mark: Watermark) -> Listing:
    start = mark.progress.scope_from

    def keys(query: str) -> dict[int, str]:
        return {int(id_): key for id_, key in source.keys(query).items()}

    older = {}
    if mark.is_reconciliation_due:  # The older first, since an edit can only move an issue from those to the recent.
        older = keys(older_query(scope, start))
    if mark.reads_everything:
        return Listing({}, older)
    return Listing(keys(recent_query(scope, start)), older)


def recent_query(scope: str, start: datetime) -> str:
    return jql.all_of(scope, jql.any_of(jql.since("updated", start), jql.UNFINISHED))


def older_query(scope: str, start: datetime) -> str:
    return jql.all_of(scope, jql.before("updated", start), jql.FINISHED)
