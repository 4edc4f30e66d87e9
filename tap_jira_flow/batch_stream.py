"""A Singer stream that is written a batch at a time, with the SDK's selection and stream maps."""

from __future__ import annotations

import fnmatch
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec
from singer_sdk import Stream, Tap, metrics
from singer_sdk.mapper import RemoveRecordTransform, SameRecordTransform, StreamMap
from singer_sdk.singerlib import SchemaMessage

from tap_jira_flow.model.parts import Row

# Dicts, or structs where a stream has several rows for each issue: those are made and encoded about 1.6 times as fast.
Batch = Sequence[Any]

_encode_lines = msgspec.json.Encoder(decimal_format="number").encode_lines


class BatchStream(Stream):
    def __init__(self, tap: Tap, name: str, schema: dict[str, Any], key: Sequence[str]) -> None:
        super().__init__(tap, {"type": "object", **schema}, name)
        self.tap = tap
        self.primary_keys = list(key)
        self.counter = metrics.record_counter(name)
        self.envelope: dict[str, Any] = {}  # Further fields of each RECORD message.
        self._protected: list[str] = []

    def protect(self, columns: list[str]) -> None:
        """No stream map may remove or alter these."""
        self._protected = columns
        own = {name: self.schema["properties"][name] for name in columns}
        self.stream_maps[0].transformed_schema.setdefault("properties", {}).update(own)

    def announce(self) -> None:
        for each in self.stream_maps:
            if not isinstance(each, RemoveRecordTransform):
                schema = SchemaMessage(each.stream_alias, each.transformed_schema, each.transformed_key_properties)
                self.tap.write_message(schema)

    def emit(self, batch: Batch) -> Batch:
        """Applies selection and stream maps as the SDK does, but several times faster. Gives the rows as written."""
        if not self.selected:
            return []
        if self.deselected or not all(map(_changes_nothing, self.stream_maps)):
            batch = _as_json(batch)
        if self.deselected:
            batch = [_without(row, self.deselected) for row in batch]
        written = [self._mapped(batch, stream_map) for stream_map in self.stream_maps]
        for stream_map, records in zip(self.stream_maps, written, strict=True):
            _write_records({"type": "RECORD", "stream": stream_map.stream_alias, **self.envelope}, records)
        self.counter.increment(len(batch))
        return written[0]

    def _mapped(self, batch: Batch, stream_map: StreamMap) -> Batch:
        if _changes_nothing(stream_map):
            return batch
        protected = self._protected if stream_map is self.stream_maps[0] else []
        pairs = ((row, stream_map.transform(row)) for row in batch)
        return [mapped | {name: row.get(name) for name in protected} for row, mapped in pairs if mapped is not None]

    def filtered(self, batch: list[Row]) -> list[Row]:
        stream_map = self.stream_maps[0]
        if isinstance(stream_map, SameRecordTransform):
            return batch
        return [row for row, plain in zip(batch, _as_json(batch), strict=True) if stream_map.get_filter_result(plain)]

    def masked_columns(self) -> set[str]:
        """Those that are deselected, or that a stream map removes or rewrites."""
        masked = {path[0] for path in self.deselected} if self.selected else set()
        for rules in self._map_rules():
            if isinstance(rules, dict):
                named = self.schema["properties"] if "__else__" in rules else rules
                masked.update(column for column in named if rules.get(column) != column)
        return masked

    def is_filtered(self) -> bool:
        """Whether a stream map drops some of its rows, or all."""
        return any(not isinstance(rules, dict) or "__filter__" in rules for rules in self._map_rules())

    def _map_rules(self) -> list[Any]:
        maps = self.config.get("stream_maps") or {}
        return [rules for pattern, rules in maps.items() if fnmatch.fnmatchcase(self.name, pattern)]

    def get_record_counter(self, **_: Any) -> metrics.Counter:
        return self.counter

    @property
    def selected_columns(self) -> list[str]:
        return [name for name in self.schema["properties"] if self.selected and (name,) not in self.deselected]

    @cached_property
    def deselected(self) -> set[tuple[str, ...]]:
        return {breadcrumb[1::2] for breadcrumb, is_selected in self.mask.items() if breadcrumb and not is_selected}


def _changes_nothing(stream_map: StreamMap) -> bool:
    return isinstance(stream_map, SameRecordTransform) and not stream_map.flattening_enabled


def _write_records(envelope: dict[str, Any], records: Batch) -> None:
    """JSON escapes the line breaks in text, so each one that is left ends a record."""
    if records:
        start = msgspec.json.encode(envelope).removesuffix(b"}") + b',"record":'
        lines = _encode_lines(records).replace(b"\n", b"}\n" + start, len(records) - 1)
        sys.stdout.buffer.writelines([start, memoryview(lines)[:-1], b"}\n"])


def _as_json(batch: Batch) -> list[Row]:
    """Stream maps expect dicts, and times as text, as every SDK tap gives them."""
    return list(msgspec.to_builtins(batch))


def _without(row: Row, paths: set[tuple[str, ...]], above: tuple[str, ...] = ()) -> Row:
    return {
        name: _without(value, paths, (*above, name)) if isinstance(value, dict) else value
        for name, value in row.items()
        if (*above, name) not in paths
    }
