"""`target-jira-flow-parquet`: typed Parquet files in Hive folders."""

from __future__ import annotations

import itertools
import re
import uuid
from datetime import datetime, timezone
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet
from singer_sdk import Sink

from tap_jira_flow.errors import FlowError
from tap_jira_flow.loaders.base import FlowTarget
from tap_jira_flow.settings.parquet import ParquetSettings
from tap_jira_flow.storage import Folder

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


class ParquetSink(Sink):
    def __init__(self, target: TargetParquet, stream_name: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(target, stream_name, *args, **kwargs)
        if not re.fullmatch(r"\w[\w .-]*", stream_name):
            raise FlowError(f"The stream name {stream_name!r} cannot be a folder's.")
        self._target = target
        self._kinds = {name: _kind(schema) for name, schema in self.schema["properties"].items()}
        # Arrow's own JSON reader is a little faster, but it refuses a record over 1 MB.
        fields = [(f"c{n}", _TYPES[kind][0], None) for n, kind in enumerate(self._kinds.values())]
        names = {f"c{n}": name for n, name in enumerate(self._kinds)}
        self._decode = msgspec.json.Decoder(msgspec.defstruct("Row", fields, rename=names, gc=False)).decode_lines
        self._lines, self._chunks = bytearray(), list[pa.Table]()

    def get_validator(self) -> None:
        """Decoding checks every value against its column's type, many times faster."""

    def process_record(self, record: Any, context: dict[str, Any]) -> None:
        self._lines += record
        self._lines += b"\n"
        if len(self._lines) >= _JSON_BYTES_PER_CHUNK:
            self._convert()
            if sum(chunk.nbytes for chunk in self._chunks) >= _ARROW_BYTES_PER_FILE:
                self.process_batch(context)

    def process_batch(self, context: dict[str, Any]) -> None:
        self._convert()
        if self._chunks:
            table, content = pa.concat_tables(self._chunks), pa.BufferOutputStream()
            pyarrow.parquet.write_table(table, content, compression="zstd")
            self._target.store(self.stream_name, content.getvalue().to_pybytes())
            self.logger.info("Wrote %d rows of %s.", len(table), self.stream_name)
            self._chunks = []

    def _convert(self) -> None:
        if not self._lines:
            return
        try:
            columns = zip(*map(msgspec.structs.astuple, self._decode(self._lines)), strict=True)
            arrays = list(map(_array, self._kinds.values(), columns))
        except (ValueError, OverflowError) as error:
            raise FlowError(f"A record of {self.stream_name} does not fit its schema: {error}") from None
        # A column named like a partition key would be hidden by the folder's value.
        self._chunks.append(pa.table(arrays, [f"record_{n}" if n in _PARTITION_KEYS else n for n in self._kinds]))
        self._lines = bytearray()


class TargetParquet(FlowTarget):
    """Writes Singer streams as Parquet files that appear whole and are never rewritten."""

    name = "target-jira-flow-parquet"
    config_jsonschema = ParquetSettings.json_schema()
    default_sink_class = ParquetSink

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._folder = Folder(ParquetSettings.load(self.config).destination_path, "destination_path")
        self._run = f"{datetime.now(timezone.utc):dt=%Y-%m-%d/%H%M%S}-{uuid.uuid4().hex[:12]}"
        self._numbers = itertools.count()

    def store(self, stream: str, content: bytes) -> None:
        self._folder.write(f"{stream}/source=jira/{self._run}-{next(self._numbers):05}.parquet", content)

    def make_safe(self) -> None:
        # In the order of the schemas: the tap announces a stream after those that its rows vouch for.
        for sink in [*self._sinks_to_clear, *self._sinks_active.values()]:
            sink.process_batch({})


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
