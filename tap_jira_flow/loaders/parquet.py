"""`target-jira-flow-parquet`: typed Parquet files in Hive folders."""

from __future__ import annotations

import itertools
import re
import uuid
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet
from singer_sdk import Sink

from tap_jira_flow.errors import FlowError
from tap_jira_flow.loaders.base import FlowTarget
from tap_jira_flow.options import Options, option
from tap_jira_flow.storage import Folder

_PARTITION_KEYS = ("source", "dt")
_JSON_BYTES_PER_CHUNK = 1 << 20
_ARROW_BYTES_PER_FILE = 32 << 20
_SCALARS = {"string": pa.string(), "integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}


@dataclass(frozen=True)
class ParquetSettings(Options):
    destination_path: str = option("Folder or object-store URL for the Parquet files.", default="output/data")


class ParquetSink(Sink):
    def __init__(self, target: TargetParquet, stream_name: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(target, stream_name, *args, **kwargs)
        if not re.fullmatch(r"\w[\w .-]*", stream_name):
            raise FlowError(f"The stream name {stream_name!r} cannot be a folder's.")
        self._target = target
        types = {name: _arrow_type(schema) for name, schema in self.schema["properties"].items()}
        # A column named like a partition key would be hidden by the folder's value.
        self._names = [f"record_{name}" if name in _PARTITION_KEYS else name for name in types]
        self._nested = [name for name, kind in types.items() if kind is None]
        columns = pa.schema((name, kind or pa.string()) for name, kind in types.items())
        self._parsing = pyarrow.json.ParseOptions(explicit_schema=columns, unexpected_field_behavior="ignore")
        self._lines, self._chunks = bytearray(), list[pa.Table]()

    def get_validator(self) -> None:
        """Arrow checks every value against its column's type."""

    def process_record(self, record: Any, context: dict[str, Any]) -> None:
        self._lines += self._nested_as_text(record) if self._nested else record
        self._lines += b"\n"
        if len(self._lines) >= _JSON_BYTES_PER_CHUNK:
            self._convert()
            if sum(chunk.nbytes for chunk in self._chunks) >= _ARROW_BYTES_PER_FILE:
                self.process_batch(context)

    def process_batch(self, context: dict[str, Any]) -> None:
        self._convert()
        if self._chunks:
            table, content = pa.concat_tables(self._chunks).rename_columns(self._names), pa.BufferOutputStream()
            pyarrow.parquet.write_table(table, content, compression="zstd")
            self._target.store(self.stream_name, content.getvalue().to_pybytes())
            self.logger.info("Wrote %d rows of %s.", len(table), self.stream_name)
            self._chunks = []

    def _convert(self) -> None:
        if not self._lines:
            return
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(self._lines))
        try:
            self._chunks.append(pyarrow.json.read_json(pa.BufferReader(self._lines), reading, self._parsing))
        except pa.ArrowInvalid as error:
            raise FlowError(f"A record of {self.stream_name} does not fit its schema: {error}") from None
        self._lines = bytearray()

    def _nested_as_text(self, record: msgspec.Raw) -> bytes:
        row = msgspec.json.decode(record)
        for name in self._nested:
            if row.get(name) is not None:
                row[name] = msgspec.json.encode(row[name]).decode()
        return msgspec.json.encode(row)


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


def _arrow_type(schema: dict[str, Any]) -> pa.DataType | None:
    """None for objects, lists and mixed types, which are stored as JSON text."""
    choices = schema.get("anyOf", [schema])
    kinds = {kind for choice in choices for kind in _as_list(choice.get("type"))} - {"null"}
    if kinds == {"string"} and any(choice.get("format") == "date-time" for choice in choices):
        return pa.timestamp("us", "UTC")
    if kinds == {"integer", "number"}:
        return pa.float64()
    return _SCALARS.get(kinds.pop()) if len(kinds) == 1 else None


def _as_list(kind: str | list[str] | None) -> list[Any]:
    return kind if isinstance(kind, list) else [kind]


main = TargetParquet.main
