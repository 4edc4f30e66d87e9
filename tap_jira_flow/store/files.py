"""Lists the stored Parquet files, and reads them while a load or a compaction may be under way."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.streams import STREAMS

_T = TypeVar("_T")

# The names of the files, by stream.
Files = dict[str, list[str]]

# How the name of a file begins in which `compact` has set superseded rows aside. No table needs them.
SUPERSEDED = "superseded-"
_MOST_ATTEMPTS = 5
_QUIET_SECONDS = 0.5
_LEAST_BYTES = 12  # Of a Parquet file: `PAR1` at both ends, and the length of its footer.
_REQUESTS_AT_ONCE = 16
_MOST_NAMED = 10


def current_files(data: Folder) -> Files:
    """One listing can miss both a merged file and those that it replaces, so two must agree."""
    files = _listing(data)
    for _ in range(_MOST_ATTEMPTS):
        again = _listing(data)
        if again == files:
            break
        files = again
    return files


def read_steadily(data: Folder, read: Callable[[Files], _T]) -> _T:
    """As `read_sound_files`, for a reader that need not know what was left out."""
    return read_sound_files(data, lambda files, _: read(files))


def read_sound_files(data: Folder, read: Callable[[Files, list[str]], _T]) -> _T:
    """Starts again if `read` fails because a compaction has removed some of its files, or because some are damaged.

    `read` gets the files, and the names of the damaged ones that are left out of them. Those are looked for only
    after a failure, since looking costs requests for every file.
    """
    import duckdb  # Slow to import, and `jira-flow sql` does without it.

    damaged: list[str] = []
    attempts_left = _MOST_ATTEMPTS
    while True:
        files = {
            stream: [name for name in names if name not in damaged] for stream, names in current_files(data).items()
        }
        attempts_left -= 1
        try:
            return read(files, damaged)
        except (duckdb.Error, OSError, FlowError) as error:
            if attempts_left and _wait_out_removals(data, files):
                continue
            may_be_damage = attempts_left and not isinstance(error, SettingError)
            found = damaged_among(data, itertools.chain(*files.values())) if may_be_damage else []
            if not found:
                _name_damage_in(error, damaged)
                raise
            damaged = sorted([*damaged, *found])


def damaged_among(data: Folder, names: Iterable[str]) -> list[str]:
    """The Parquet files that are empty or cut off."""
    listed = list(names)
    with ThreadPoolExecutor(1 if data.is_local else _REQUESTS_AT_ONCE) as pool:
        tails = pool.map(partial(data.tail, byte_count=_LEAST_BYTES), listed)
        return [name for name, tail in zip(listed, tails, strict=True) if tail is not None and not _is_an_end(tail)]


def some_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def is_superseded(name: str) -> bool:
    return name.rpartition("/")[2].startswith(SUPERSEDED)


def _is_an_end(tail: bytes) -> bool:
    return len(tail) == _LEAST_BYTES and tail.endswith(b"PAR1")


def _name_damage_in(error: Exception, damaged: list[str]) -> None:
    """It keeps its type, by which a caller may know how to mend the loss."""
    if damaged and isinstance(error, FlowError):
        error.args = (f"{error}\nThese files are empty or cut off: {some_names(damaged)}",)


def _listing(data: Folder) -> Files:
    # Runs and receipts, which say that other rows are stored, are written last, so they are listed first.
    found = {stream: data.find(stream, ".parquet") for stream in reversed(STREAMS)}
    return {stream: [name for name in names if not is_superseded(name)] for stream, names in found.items()}


def _wait_out_removals(data: Folder, files: Files) -> bool:
    """Whether any of the files has gone. Returns once no more are being removed."""
    have_any_gone = False
    while True:
        now = _listing(data)
        if all(set(names) <= set(now[stream]) for stream, names in files.items()):
            return have_any_gone
        have_any_gone = True
        files = now
        time.sleep(_QUIET_SECONDS)
