"""`target-jira-flow-parquet`: typed Parquet files in Hive folders."""

from __future__ import annotations

import itertools
import logging
import re
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet

from tap_jira_flow.errors import FlowError
from tap_jira_flow.loaders.base import FlowTarget, TakeRecord
from tap_jira_flow.settings.parquet import ParquetSettings
from tap_jira_flow.store.folder import Folder

logger = logging.getLogger(__name__)

_PARTITION_KEYS = ("source", "dt")
_JSON_BYTES_PER_CHUNK = 1 << 20
_ARROW_BYTES_PER_FILE = 32 << 20
_TYPES: dict[str, tuple[Any, pa.DataType]] = {
    "string": (str | None, pa.string()),
    "date-time": (str | None, pa.string()),
    "integer": (int | None, pa.int64()),
    "number": (float | None, pa.float64()),
    "boolean": (bool | None, pa.bool_()),
    "json": (Any, pa.string()),
}


class _Table:
    """Gathers one stream's records. Decoding checks every value against its column's type."""

    def __init__(self, stream: str, properties: dict[str, Any], store: Callable[[str, bytes], None]) -> None:
        self._stream = stream
        self._store = store
        self._kinds = {name: _kind(schema) for name, schema in properties.items()}
        # Arrow's own JSON reader is a little faster, but it refuses a record over 1 MB.
        fields = [(f"c{n}", _TYPES[kind][0], None) for n, kind in enumerate(self._kinds.values())]
        names = {f"c{n}": name for n, name in enumerate(self._kinds)}
        self._decode = msgspec.json.Decoder(msgspec.defstruct("Row", fields, rename=names, gc=False)).decode_lines
        self._lines = bytearray()
        self._chunks: list[pa.Table] = []
        self._chunk_bytes = 0

    def take(self, record: msgspec.Raw) -> None:
        self._lines += record
        self._lines += b"\n"
        if len(self._lines) >= _JSON_BYTES_PER_CHUNK:
            self._convert()
            if self._chunk_bytes >= _ARROW_BYTES_PER_FILE:
                self.write_file(self.encode())

    def encode(self) -> bytes | None:
        """The rows taken so far as a Parquet file, if there are any."""
        self._convert()
        if not self._chunks:
            return None
        content = pa.BufferOutputStream()
        pyarrow.parquet.write_table(pa.concat_tables(self._chunks), content, compression="zstd")
        return bytes(content.getvalue())

    def write_file(self, content: bytes | None) -> None:
        if content:
            self._store(self._stream, content)
            logger.info("Wrote %d rows of %s.", sum(map(len, self._chunks)), self._stream)
            self._chunks = []
            self._chunk_bytes = 0

    def _convert(self) -> None:
        if not self._lines:
            return
        try:
            columns = zip(*map(msgspec.structs.astuple, self._decode(self._lines)), strict=True)
            arrays = list(map(_array, self._kinds.values(), columns))
        except (ValueError, OverflowError) as error:
            raise FlowError(f"A record of {self._stream} does not fit its schema: {error}") from None
        # A column named like a partition key would be hidden by the folder's value.
        names = [f"record_{name}" if name in _PARTITION_KEYS else name for name in self._kinds]
        chunk = pa.table(arrays, names)
        self._chunks.append(chunk)
        self._chunk_bytes += chunk.get_total_buffer_size()
        self._lines = bytearray()


class TargetParquet(FlowTarget):
    """Writes Singer streams as Parquet files that appear whole and are never rewritten."""

    name = "target-jira-flow-parquet"
    config_jsonschema = ParquetSettings.json_schema()

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        self._folder = Folder(ParquetSettings.load(config).destination_path, "destination_path")
        self._run = f"{datetime.now(timezone.utc):dt=%Y-%m-%d/%H%M%S}-{uuid.uuid4().hex[:12]}"
        self._numbers = itertools.count()
        self._tables: dict[str, _Table] = {}

    def open_stream(self, stream: str, properties: dict[str, Any]) -> TakeRecord:
        if not re.fullmatch(r"\w[\w .-]*", stream):
            raise FlowError(f"The stream name {stream!r} cannot be a folder's.")
        if stream in self._tables:
            self.make_safe()
        self._tables[stream] = _Table(stream, properties, self.store)
        return self._tables[stream].take

    def store(self, stream: str, content: bytes) -> None:
        self._folder.write(f"{stream}/source=jira/{self._run}-{next(self._numbers):05}.parquet", content)

    def make_safe(self) -> None:
        # In the order of the schemas: the tap announces runs and receipts after the streams that they name.
        tables = self._tables.values()
        with ThreadPoolExecutor(2) as encoders:
            for table, content in zip(tables, encoders.map(_Table.encode, tables), strict=True):
                table.write_file(content)


def _kind(schema: dict[str, Any]) -> str:
    """Objects, lists and mixed types are `json`, and are stored as text."""
    choices = schema.get("anyOf", [schema])
    kinds = {kind for choice in choices for kind in _as_list(choice.get("type"))} - {"null"}
    if kinds == {"string"} and any(choice.get("format") == "date-time" for choice in choices):
        return "date-time"
    if kinds == {"integer", "number"}:
        return "number"
    return str(kinds.pop()) if len(kinds) == 1 and kinds <= _TYPES.keys() else "json"


def _array(kind: str, values: tuple[Any, ...]) -> pa.Array:
    if kind == "json":
        values = tuple(None if value is None else msgspec.json.encode(value).decode() for value in values)
    array = pa.array(values, _TYPES[kind][1])
    return array.cast(pa.timestamp("us", "UTC")) if kind == "date-time" else array


def _as_list(kind: str | list[str] | None) -> list[Any]:
    return kind if isinstance(kind, list) else [kind]
