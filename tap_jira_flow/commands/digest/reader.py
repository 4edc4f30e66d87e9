"""Whom a digest is for, and what all its sections need to know."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from duckdb import DuckDBPyConnection

from tap_jira_flow.commands._slices import find_slices
from tap_jira_flow.errors import SettingError
from tap_jira_flow.notify.message import Link
from tap_jira_flow.warehouse.verdict import rows
from tap_jira_flow.wording.phrases import spoken_day

MOST_LISTED = 5
FEW_LISTED = 3
_KEY = re.compile(r"\w+-\d+")
_SYNC = "select epoch(synced_at) as synced, timezone, site from flow_sync"


class Reader:
    """`slices.condition` is SQL on `project_key` and `team`, which picks the reader's own issues."""

    def __init__(
        self, connection: DuckDBPyConnection, projects: Sequence[str], teams: Sequence[str], now: datetime
    ) -> None:
        self.connection = connection
        self.is_whole_site = not projects and not teams
        self.slices = find_slices(self.query, projects, teams)
        if projects and teams and not self.query(f"select 1 from int_counted_issues where {self.slices.condition}"):
            raise SettingError("No issue that counts is in both that --project and that --team.")
        [sync] = self.rows(_SYNC)
        zone = ZoneInfo(sync["timezone"])
        self.synced_at = datetime.fromtimestamp(sync["synced"], zone)
        self.today = now.astimezone(zone).date()
        self.age_of_data: timedelta = now - self.synced_at
        self._site: str = sync["site"] or ""

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def rows(self, sql: str) -> list[dict[str, Any]]:
        return rows(self.connection, sql)

    def day(self, day: date) -> str:
        return spoken_day(day, self.today)

    def link(self, key: str | None) -> str | Link:
        """A masked key leads nowhere."""
        if key and _KEY.fullmatch(key) and self._site.startswith(("https://", "http://")):
            return Link(key, f"{self._site}/browse/{key}")
        return key or "An issue"
