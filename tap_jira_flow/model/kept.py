"""What is left of the Parquet files after an erasure. The raw archive is then cut down to the same."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

# A run's site, `project_ids` and `jql`.
Scope = tuple[str | None, str | None, str | None]


@dataclass(frozen=True)
class Kept:
    run_ids: Collection[str]
    finished_run_ids: Collection[str]
    scopes: Collection[Scope]
    refresh_run_id: str  # The first run of the chain in force.
    settled_before_run_id: str
    # Ids joined by commas, by `extraction_id`. A set for each would take ten times the memory.
    ids: Mapping[str, str]
    receipt_ids: Collection[str]
    listing_run_ids: Collection[str]
    issue_receipts: Mapping[str, dict[str, Any]]  # By `extraction_id`.

    def is_settled(self, run_id: str) -> bool:
        """Whether all that the run will ever store is stored."""
        return run_id in self.finished_run_ids or run_id < self.settled_before_run_id

    def ids_of(self, extraction_id: str) -> set[str]:
        return set(self.ids.get(extraction_id, "").split(","))
