"""`jira-flow compact`: its steps over the Parquet files and the raw archive, and what the user is told."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from tap_jira_flow.store.compaction.archive_erasure import ArchiveErasure, Erased
from tap_jira_flow.store.compaction.compaction import Remains, compacting
from tap_jira_flow.store.files import some_names
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.streams import STREAMS

# A draft that lives this long after an erasure's other work is one that a killed process left.
DRAFT_SECONDS = 5


@dataclass(frozen=True)
class Account:
    summary: str
    warnings: list[str] = field(default_factory=list)


def compact(data: Folder) -> Account:
    with compacting(data) as compaction:
        merged = compaction.merge()
    if not merged.removed_files:
        return Account(f"{data.root} is compact already.")
    return Account(f"Merged {merged.removed_files:,} files, and set {merged.unneeded_rows:,} superseded rows aside.")


def erase(data: Folder, raw: Folder) -> Account:
    with compacting(data) as compaction:
        archive = ArchiveErasure(raw)
        drafts = _drafts(data, raw)
        compaction.erase()
        remains = compaction.remains()
        erased = archive.erase(remains.kept)
        _remove_abandoned(drafts, data, raw)
    lines = [f"Erased the superseded rows and deleted issues of {data.root}."]
    if not archive.is_empty:
        lines += [f"Removed {erased.removed_files:,} files of {raw.root}, and rewrote {erased.rewritten_files:,}."]
    if remains.first_read_at:
        lines += [f"Every issue that is left was read from Jira at {remains.first_read_at} UTC or later."]
    warnings = list(_what_is_left(remains, erased, data))
    if archive.is_empty:
        warnings += [f"{raw.root} holds no raw archive. If there is one, erase again with --raw-path."]
    return Account("\n".join(lines), warnings)


def _drafts(data: Folder, raw: Folder) -> set[tuple[Folder, str]]:
    places = [*((data, stream) for stream in STREAMS), (raw, "journal"), (raw, "source=jira")]
    return {(folder, name) for folder, below in places for name in folder.drafts(below)}


def _remove_abandoned(earlier: set[tuple[Folder, str]], data: Folder, raw: Folder) -> None:
    if earlier and earlier & _drafts(data, raw):
        time.sleep(DRAFT_SECONDS)
        for folder, name in earlier:
            folder.remove(name)


def _what_is_left(remains: Remains, erased: Erased, data: Folder) -> Iterator[str]:
    if remains.older_count:
        yield (
            f"{remains.older_count:,} issues are too old for the last full refresh to have read them, and keep the"
            " names that they had. Run this, and erase again:"
            f" TAP_JIRA_FLOW_BACKFILL_START_DATE={remains.older_from} meltano run backfill (without Meltano:"
            f" TAP_JIRA_FLOW_START_DATE={remains.older_from} TAP_JIRA_FLOW_END_DATE=now jira-flow sync --full-refresh)"
        )
    if remains.is_held_back:
        yield "A backfill may be under way, so issues written since it began were left. Let it finish, and erase again."
    if remains.other_names:
        yield f"Files that are not the tap's were left: {some_names(remains.other_names)}."
    if data.find("raw_events", ".parquet"):
        yield f"The events in {data.root}/raw_events were left. No table needs them, so you may delete that folder."
    if erased.open_runs:
        yield f"Unfinished runs stay in the archive until the next reconciliation: {some_names(erased.open_runs)}."
    if erased.unknown_runs:
        yield (
            f"Runs that are not in this data were left in the archive: {some_names(erased.unknown_runs)}."
            " If no other destination needs them, delete those folders, and erase again."
        )
