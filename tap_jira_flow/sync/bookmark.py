"""The stored form of a sync's progress."""

from __future__ import annotations

import base64
import itertools
import json
import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec

from tap_jira_flow.errors import SettingError
from tap_jira_flow.model.timestamps import iso
from tap_jira_flow.settings import inputs

FORMAT = 1


class Sweep(msgspec.Struct):
    """One pass over the issues updated in a period, in order of creation."""

    planned_at: datetime
    updated_from: datetime
    updated_to: datetime | None = None
    with_older_wip: bool = False
    project_keys: list[str] | None = None  # None is the whole scope.
    created_from: datetime | None = None  # Every issue created earlier is written.


class Progress(msgspec.Struct):
    """Every key is always written, since Meltano merges a failed run's state into the old one."""

    site: str
    fingerprint: str  # Of all that, when changed, makes the rows written so far insufficient.
    project_keys: list[str]
    start_setting: str
    start: datetime  # What `start_setting` meant when it was first used.
    floor: datetime  # The lookback never reaches before this.
    synced_at: datetime
    pending: list[Sweep]
    reconciled_at: datetime | None = None
    is_established: bool = False  # Known to be no backfill's: a run has finished, or the scope has changed.

    @property
    def watermark(self) -> datetime:
        """Everything updated before this is written."""
        return min([self.synced_at, *(sweep.updated_from for sweep in self.pending)])


def dump(replication_key: str, progress: Progress, seen: dict[str, int], most_bytes: int | None) -> dict[str, Any]:
    """To stay within `most_bytes`, it removes the oldest versions from `seen`; their rows will be repeated."""
    value = iso(progress.watermark)
    details = {"format": FORMAT, "written_for": value, **msgspec.to_builtins(progress)}
    room = most_bytes and max(most_bytes - len(json.dumps(details)), 0)
    while (packed := _pack(seen)) and room is not None and len(packed) > room:
        keep = int(len(seen) * room / len(packed) * 0.9)
        for id_ in sorted(seen, key=seen.__getitem__, reverse=True)[keep:]:
            del seen[id_]
    return {"replication_key": replication_key, "replication_key_value": value, "progress": details | {"seen": packed}}


def load(bookmark: Mapping[str, Any]) -> tuple[Progress, dict[str, int]] | datetime | None:
    """The saved progress, or the instant that a user typed, which outranks whatever is beside it."""
    value, details = bookmark.get("replication_key_value"), bookmark.get("progress")
    try:
        if not value:
            return None
        if not details or details["written_for"] != value:
            return inputs.instant(value)
        if details["format"] != FORMAT:
            raise SettingError("The state was written by a newer release of tap-jira-flow. Upgrade this one.")
        return msgspec.convert(details, Progress), _unpack(details["seen"])
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise SettingError(f"The state cannot be read: {error}. Set replication_key_value to a date.") from None


def _pack(seen: Mapping[str, int]) -> str:
    """The sorted ids, then their times, each as the difference from the one before; deflated."""
    if not seen:
        return ""
    ids, times = zip(*sorted((int(id_), time) for id_, time in seen.items()), strict=True)
    steps = [after - before for before, after in itertools.pairwise((0, *ids, *times))]
    return base64.b64encode(zlib.compress(msgspec.json.encode(steps))).decode()


def _unpack(packed: str) -> dict[str, int]:
    numbers = list(itertools.accumulate(json.loads(zlib.decompress(base64.b64decode(packed))))) if packed else []
    return dict(zip(map(str, numbers), numbers[len(numbers) // 2 :], strict=False))
