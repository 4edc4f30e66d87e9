"""Connects a sync's steps to Singer messages."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from singer_sdk import Stream, Tap, metrics
from singer_sdk.mapper import SameRecordTransform

from tap_jira_flow.errors import SettingError
from tap_jira_flow.model import events, issue
from tap_jira_flow.model.schemas import SCHEMAS, TEXT
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.sync import origin
from tap_jira_flow.sync.steps import Checkpoint, Issues, Rows
from tap_jira_flow.sync.watermark import Purpose

if TYPE_CHECKING:
    from singer_sdk.helpers.types import Context

Row = dict[str, Any]
GetSettings = Callable[[], Settings]  # Not called for discovery, which needs no site and no credentials.

# Two streams keep a bookmark, and the whole state must stay under 64 KB.
_MOST_BOOKMARK_BYTES = 30_000
_HISTORY_COLUMNS = [name for name in issue.COLUMNS if name.startswith(("history_", "segment_"))]
_encode_lines = msgspec.json.Encoder(decimal_format="number").encode_lines


class _FlowStream(Stream):
    keys: tuple[str, ...]

    def __init__(self, tap: Tap, more_columns: Iterable[str] = ()) -> None:
        properties = SCHEMAS[self.name] | dict.fromkeys(more_columns, TEXT)
        super().__init__(tap, {"type": "object", "properties": properties})
        self.primary_keys = list(self.keys)
        self.counter = metrics.record_counter(self.name)

    def emit(self, rows: list[Row]) -> None:
        """Applies selection and stream maps as the SDK does, but to a batch, which is several times faster."""
        if not self.selected:
            return
        if self._deselected:
            rows = [_without(row, self._deselected) for row in rows]
        for stream_map in self.stream_maps:
            mapped: Iterable[Row | None] = rows
            if not isinstance(stream_map, SameRecordTransform) or stream_map.flattening_enabled:
                mapped = map(stream_map.transform, _as_json(rows))
            name = stream_map.stream_alias
            messages = [{"type": "RECORD", "stream": name, "record": row} for row in mapped if row is not None]
            sys.stdout.buffer.write(_encode_lines(messages))
        self.counter.increment(len(rows))

    def get_record_counter(self, **_: Any) -> metrics.Counter:
        return self.counter

    @property
    def selected_columns(self) -> list[str]:
        return [name for name in self.schema["properties"] if (name,) not in self._deselected]

    @cached_property
    def _deselected(self) -> set[tuple[str, ...]]:
        return {breadcrumb[1::2] for breadcrumb, is_selected in self.mask.items() if breadcrumb and not is_selected}


class _SyncedStream(_FlowStream):
    """Runs a sync, and writes its own rows, its children's and its bookmark in the order that the sync gives them."""

    def __init__(self, tap: Tap, settings: GetSettings, bookmark_key: str, more_columns: Iterable[str] = ()) -> None:
        super().__init__(tap, more_columns)
        self._settings = settings
        self.replication_key = self._bookmark_key = bookmark_key

    def purpose(self) -> Purpose:
        raise NotImplementedError

    def write_issues(self, step: Issues) -> None:
        raise NotImplementedError

    @cached_property
    def children(self) -> dict[str, _FlowStream]:
        return {child.name: child for child in self.child_streams if isinstance(child, _FlowStream)}

    def get_records(self, context: Context | None) -> Iterator[Row]:
        selected_children = [child for child in self.children.values() if child.selected]
        for child in selected_children:
            child._write_schema_message()
        saved = {} if self.replication_method == "FULL_TABLE" else dict(self.stream_state)
        issue_count = 0
        for step in origin.steps(self._settings(), self.name, self.purpose(), lambda _: saved):
            if isinstance(step, Issues):
                self.write_issues(step)
                issue_count += len(step.issues)
                if self.ABORT_AT_RECORD_COUNT and issue_count > self.ABORT_AT_RECORD_COUNT:
                    break  # A connection test.
            elif isinstance(step, Rows) and step.stream in self.children:
                self.children[step.stream].emit(step.rows)
            elif isinstance(step, Checkpoint):
                self.stream_state.update(step.bookmark())
                self._tap.state_writer.write_state(self.tap_state)
        for child in selected_children:
            child.counter.exit()
        sys.stdout.flush()
        yield from ()

    def get_replication_key_signpost(self, context: Context | None = None) -> None:
        """The SDK's is this machine's clock."""

    def _write_starting_replication_value(self, context: Context | None) -> None:
        """The SDK's would put `start_date`, which may be relative, into the state."""

    def get_batch_config(self, config: Mapping[str, Any]) -> None:
        """Batch files would be written after the state that covers them."""


class IssuesStream(_SyncedStream):
    name = "issues"
    keys = ("id",)

    def __init__(self, tap: Tap, settings: GetSettings, extra_columns: Mapping[str, str]) -> None:
        for column, name in extra_columns.items():
            if column in issue.COLUMNS:
                advice = "which is in use; name the field by its id"
                raise SettingError(f"extra_fields: {name!r} would take the column {column!r}, {advice}.")
        self._optional_columns = ["team", "sprint", "story_points", "epic_name", *extra_columns]
        super().__init__(tap, settings, "updated", extra_columns)

    def purpose(self) -> Purpose:
        columns = [name for name in self._optional_columns if self.selected and (name,) not in self._deselected]
        selected = [stream for stream in (self, *self.children.values()) if stream.selected]
        return Purpose(
            self._bookmark_key,
            issue.JIRA_FIELDS,
            columns,
            history=self.children["status_segments"].selected,
            reconciles=True,
            selection=sorted(f"{stream.name}.{column}" for stream in selected for column in stream.selected_columns),
            most_bookmark_bytes=_MOST_BOOKMARK_BYTES,
        )

    def write_issues(self, step: Issues) -> None:
        extraction, issues = step.extraction, step.issues
        field_ids = {column: extraction.field_ids.get(column, ()) for column in self._optional_columns}
        rows = [each.snapshot(extraction.run_id, extraction.id, field_ids) for each in issues]
        if extraction.has_history:
            if not isinstance(first_map := self.stream_maps[0], SameRecordTransform):
                pairs = zip(issues, _as_json(rows), strict=True)
                issues = [each for each, row in pairs if first_map.get_filter_result(row)]
            self.children["status_segments"].emit([row for each in issues for row in each.segments(extraction.id)])
        else:
            rows = [row | dict.fromkeys(_HISTORY_COLUMNS) for row in rows]
        self.emit(rows)


class RawEventsStream(_SyncedStream):
    name = "raw_events"
    keys = ("dedup_key",)
    selected_by_default = False

    def __init__(self, tap: Tap, settings: GetSettings) -> None:
        super().__init__(tap, settings, "timestamp")

    def purpose(self) -> Purpose:
        return Purpose(self._bookmark_key, events.JIRA_FIELDS, most_bookmark_bytes=_MOST_BOOKMARK_BYTES)

    def write_issues(self, step: Issues) -> None:
        settings = self._settings()
        context = step.extraction.site, settings.environment, settings.severity_by_priority
        self.emit([events.to_event(each, *context) for each in step.issues])


class _ChildStream(_FlowStream):
    """Written by `issues`, a batch at a time. A context for each issue would make the SDK's state quadratic."""

    parent_stream_type = IssuesStream

    def __init__(self, tap: Tap) -> None:
        super().__init__(tap)
        self.state_partitioning_keys = []

    def get_records(self, context: Context | None) -> Iterable[Row]:
        return ()


class StatusSegmentsStream(_ChildStream):
    name = "status_segments"
    keys = ("issue_id", "segment_index")


class StatusesStream(_ChildStream):
    name = "statuses"
    keys = ("id",)


class RunsStream(_ChildStream):
    name = "runs"
    keys = ("run_id",)


class PeriodsStream(_ChildStream):
    name = "periods"
    keys = ("period_id",)


class ListingsStream(_ChildStream):
    name = "listings"
    keys = ("run_id", "page")


# Loaders store streams in this order, so rows that vouch for others come after them.
CHILD_STREAMS = (StatusSegmentsStream, StatusesStream, ListingsStream, PeriodsStream, RunsStream)


def _as_json(rows: list[Row]) -> list[Row]:
    """Stream maps expect times as text, as every SDK tap gives them."""
    return list(msgspec.to_builtins(rows))


def _without(row: Row, paths: set[tuple[str, ...]], above: tuple[str, ...] = ()) -> Row:
    return {
        name: _without(value, paths, (*above, name)) if isinstance(value, dict) else value
        for name, value in row.items()
        if (*above, name) not in paths
    }
