"""Writes every relation into a new folder, and then names that folder in `current.txt`.

Replacing one small file is the only step that every object store takes all at once.
"""

from __future__ import annotations

import re
import secrets
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path

from tap_jira_flow.commands._tables import chosen
from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.tables import tables
from tap_jira_flow.warehouse.text import literal

_POINTER = "current.txt"
_KEPT_HOURS = 24
_MOST_HOURS_WRITING = 12  # Well before another export would take the build for a killed one's.

_TIME = r"\d{8}T\d{6}Z"
_BUILD = rf"{_TIME}-[0-9a-f]{{8}}"
# A table's file, its draft, or the note of when the build was replaced. Nothing else is ever removed.
_OWN_FILE = re.compile(rf"builds/({_BUILD})/(\w+/\1\.parquet|\w+/\.[0-9a-f]{{32}}\.tmp|_replaced-{_TIME})")


def export_all(database: Path, output: str, include: Sequence[str]) -> str:
    """Gives a line that says what was written."""
    folder = Folder(output, "--output")
    build = f"{_time()}-{secrets.token_hex(4)}"
    kept_since = _time(_KEPT_HOURS)
    with tempfile.TemporaryDirectory() as scratch, opened(str(database)) as connection:
        wanted = chosen(tables(connection), include)
        _current(folder)  # A wrong folder is refused before the work.
        draft = Path(scratch, "table.parquet")
        for table in wanted:
            connection.execute(f"copy ({table.query}) to {literal(draft)} (format parquet, compression snappy)")
            folder.move_in(f"builds/{build}/{table.name}/{build}.parquet", draft)
    _make_current(folder, build)
    _remove_old_builds(folder, kept_since)
    return f"Wrote {len(wanted)} tables to {folder.root}/builds/{build}"


def _time(hours_ago: int = 0) -> str:
    """As text that sorts by time."""
    return (datetime.now(timezone.utc) - timedelta(hours=hours_ago)).strftime("%Y%m%dT%H%M%SZ")


def _current(folder: Folder) -> str | None:
    if not folder.has(_POINTER):
        return None
    build = folder.read(_POINTER).decode(errors="replace").strip()
    if not re.fullmatch(_BUILD, build):
        raise SettingError(f"{folder.root}/{_POINTER} was not written by jira-flow. Name another folder (--output).")
    return build


def _make_current(folder: Folder, build: str) -> None:
    if build < _time(_MOST_HOURS_WRITING):
        raise FlowError(f"The export took over {_MOST_HOURS_WRITING} hours, so it was given up. Run it again.")
    replaced = _current(folder)
    if replaced:
        folder.write(f"builds/{replaced}/_replaced-{_time()}", b"")
    folder.publish(_POINTER, build, "text/plain")


def _remove_old_builds(folder: Folder, kept_since: str) -> None:
    """A build's names tell when it was begun and when it was replaced. The current one was begun too lately to go."""
    files = defaultdict(list)
    for name in folder.names_below("builds"):
        if own := _OWN_FILE.fullmatch(name):
            files[own[1]].append(name)
    for build, names in files.items():
        if max(re.findall(_TIME, " ".join(names))) < kept_since:
            for name in names:
                folder.remove(name)
            if folder.is_local:
                _remove_empty_folders(Path(folder.root, "builds", build))


def _remove_empty_folders(build: Path) -> None:
    for path in [*build.glob("*"), build]:
        with suppress(OSError):
            path.rmdir()
