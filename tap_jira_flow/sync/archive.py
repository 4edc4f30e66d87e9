"""The raw archive: Jira's answers byte for byte, and a journal that says how each run put them together."""

from __future__ import annotations

import gzip
import itertools
import re
import uuid
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from typing import Any

import msgspec

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.jira import wire
from tap_jira_flow.jira.batches import in_order
from tap_jira_flow.jira.bundle import SHAPES, Bundle, Part
from tap_jira_flow.jira.http import Reply
from tap_jira_flow.storage import Folder
from tap_jira_flow.sync.steps import Extraction, Issues, Rows, Step

FORMAT = 1


class _Entry(msgspec.Struct):
    """One step: either bookkeeping rows, or a batch of issues."""

    format: int
    rows: Rows | None = None
    extraction: Extraction | None = None
    issue_ids: list[str] = []
    parts: list[Part] = []


class Archive:
    """One stream's share of the archive."""

    def __init__(self, raw_path: str, stream: str) -> None:
        self._folder, self._journal = Folder(raw_path, "raw_path"), f"journal/{stream}"
        self._run = f"{datetime.now(timezone.utc):dt=%Y-%m-%d/%H%M%S.%f}-{uuid.uuid4().hex[:6]}"
        self._numbers = itertools.count()

    def keep_body(self, label: str, packed: bytes) -> str:
        route = re.sub(r"\W+", "-", label.partition("/")[2])
        name = f"source=jira/{self._run}/{next(self._numbers):07}-{route}.json.gz"
        self._folder.write(name, packed)
        return name

    def journaled(self, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            if isinstance(step, Rows):
                self._write(_Entry(FORMAT, rows=step))
            elif isinstance(step, Issues):
                self._write(_Entry(FORMAT, None, step.extraction, [issue.id for issue in step.issues], step.parts))
            yield step

    def replay(self) -> Iterator[Step]:
        if not (names := self._folder.find(self._journal, ".json.gz")):
            raise SettingError(f"replay: {self._folder.root} (raw_path) holds no {self._journal}.")
        with ThreadPoolExecutor(2) as readers:
            yield from in_order(readers, self._step, names, ahead=3)

    def _write(self, entry: _Entry) -> None:
        name = f"{self._journal}/{self._run}/{next(self._numbers):07}.json.gz"
        self._folder.write(name, gzip.compress(msgspec.json.encode(entry), 1))

    def _step(self, name: str) -> Step:
        entry: _Entry = self._read(name, _Entry)
        if entry.format != FORMAT:
            raise SettingError(f"replay: {name} was written by a newer release of tap-jira-flow. Upgrade this one.")
        if entry.rows:
            return entry.rows
        bundle = Bundle()
        for kind, archived_as, issue_id in entry.parts:
            bundle.add(kind, Reply(self._read(str(archived_as), SHAPES[kind]), archived_as, None), issue_id)
        bundle.keep_only(entry.issue_ids)
        if not entry.extraction or len(bundle.raw) != len(entry.issue_ids):
            raise FlowError(f"replay: the bodies that {name} (raw_path) names lack some of its issues.")
        return Issues(entry.extraction, bundle.issues(), entry.parts)

    def _read(self, name: str, shape: type[Any]) -> Any:
        try:
            return wire.decode(gzip.decompress(self._folder.read(name)), shape)
        except (OSError, EOFError, zlib.error, ValueError) as error:
            raise FlowError(f"replay: {name} (raw_path) is damaged: {error}.") from None
