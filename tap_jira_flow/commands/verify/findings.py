"""What a comparison found, and how it is worded."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timezone

from tap_jira_flow.wording.phrases import counted

HOUR = 3_600_000
ISSUE_ADVICE = (
    "Sync with --full-refresh, and transform. If a difference stays, please report it with this output. "
    "An issue's key is in jira_issues, under its id."
)
_IDS_SHOWN = 5
_DIFFERENCES_SHOWN = 20


@dataclass
class Findings:
    title: str
    notes: list[str] = field(default_factory=list)  # What was compared, and what was allowed for.
    differences: list[str] = field(default_factory=list)
    advice: str = ""

    def lines(self) -> Iterator[str]:
        yield self.title
        yield from (f"  {note}" for note in self.notes)
        yield from (f"  DIFFERENT: {difference}" for difference in self.differences[:_DIFFERENCES_SHOWN])
        if len(self.differences) > _DIFFERENCES_SHOWN:
            yield f"  And {len(self.differences) - _DIFFERENCES_SHOWN:,} more."
        if self.differences and self.advice:
            yield f"  {self.advice}"


def issues(ids: Collection[str]) -> str:
    """How many, with the first few ids."""
    shown = sorted(ids, key=lambda id_: (len(id_), id_))[:_IDS_SHOWN]
    if len(ids) > _IDS_SHOWN:
        shown.append("...")
    return f"{counted(len(ids), 'issue')} (id {', '.join(shown)})"


def when(ms: int | None) -> str:
    if ms is None:
        return "never"
    return f"{datetime.fromtimestamp(ms // 1000, timezone.utc):%Y-%m-%dT%H:%M:%S}.{ms % 1000:03}Z"
