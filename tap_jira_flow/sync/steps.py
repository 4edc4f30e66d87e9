"""What a sync, or the replay of one, hands to its consumer. A step is done with before the next is asked for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.jira.bundle import Part
from tap_jira_flow.model.issue import FieldIds, Issue


@dataclass(frozen=True)
class Extraction:
    """Where a batch of issues came from, and what it takes to read them."""

    id: str
    run_id: str
    site: str
    field_ids: FieldIds
    has_history: bool


@dataclass(frozen=True)
class Issues:
    extraction: Extraction
    issues: list[Issue]
    parts: list[Part]


@dataclass(frozen=True)
class Rows:
    """Rows for one of the bookkeeping streams."""

    stream: str
    rows: list[dict[str, Any]]


@dataclass(frozen=True)
class Checkpoint:
    """`bookmark()` may be saved once every earlier step is stored. Call it before taking the next step."""

    bookmark: Callable[[], dict[str, Any]]
    is_final: bool = False


Step = Issues | Rows | Checkpoint
