"""Puts the digest together. Its title says whether the data can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timedelta

from duckdb import DuckDBPyConnection

from tap_jira_flow.commands.digest.attention import attention
from tap_jira_flow.commands.digest.finished import finished
from tap_jira_flow.commands.digest.plans import plans
from tap_jira_flow.commands.digest.reader import FEW_LISTED, Reader
from tap_jira_flow.notify.message import Message, Section
from tap_jira_flow.warehouse.verdict import messages
from tap_jira_flow.wording.phrases import counted, shortened

_STALE_AFTER = timedelta(days=1)
_LONGEST_WARNING = 300


def digest(connection: DuckDBPyConnection, projects: Sequence[str], teams: Sequence[str], now: datetime) -> Message:
    """`projects` and `teams` are as typed, and none means all. `now` has a zone."""
    reader = Reader(connection, projects, teams, now)
    warnings = messages(connection, "warning")
    sections = [*attention(reader), finished(reader), *plans(reader)]
    if warnings:
        sections.append(_warnings(reader, warnings))
    if any(section.more for section in sections):
        sections.append(Section("", [["The report has the rest."]]))
    return Message(_title(reader, has_warnings=bool(warnings)), sections)


def _title(reader: Reader, *, has_warnings: bool) -> str:
    """Doubts come first, since an inbox shows only the start of a subject."""
    parts = []
    if reader.age_of_data > _STALE_AFTER:
        parts.append(f"Stale: the last sync was {counted(reader.age_of_data.days, 'day')} ago")
    if has_warnings:
        parts.append("The data has warnings")
    synced = f"{reader.day(reader.synced_at.date())}, {reader.synced_at:%H:%M %Z}"
    return ". ".join([*parts, f"Flow digest for {reader.slices.title}, as of {synced}"])


def _warnings(reader: Reader, warnings: list[str]) -> Section:
    heading = "Warnings about the data"
    if not reader.is_whole_site:
        return Section(
            heading, [["They may name other projects, so only the whole site's digest and report have them."]]
        )
    items = [[shortened(warning, _LONGEST_WARNING)] for warning in warnings[:FEW_LISTED]]
    return Section(heading, [], items, len(warnings) - len(items))
