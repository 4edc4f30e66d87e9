"""Connects a sync's steps to Singer messages."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
from singer_sdk import Tap

from tap_jira_flow.batch_stream import BatchStream
from tap_jira_flow.errors import SettingError
from tap_jira_flow.model import columns, events, extras, parts, schemas
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.parts import Row
from tap_jira_flow.model.schemas import PART_COUNTS, SCHEMAS
from tap_jira_flow.model.steps import Checkpoint, Extraction, Issues, Rows
from tap_jira_flow.model.values import as_list
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.sync import ledger, origin, rows
from tap_jira_flow.sync.bookmark import digest
from tap_jira_flow.sync.masking import Masks
from tap_jira_flow.sync.watermark import ConsumerNeeds

if TYPE_CHECKING:
    from singer_sdk.helpers.types import Context

GetSettings = Callable[[], Settings]  # Not called for discovery, which needs no site and no credentials.

# Loaders store streams in this order, so a row that says which others were written comes after them.
CHILD_STREAMS = (*PART_COUNTS, *schemas.LOOKUP_STREAMS, *schemas.BOOKKEEPING_STREAMS)

# Two streams keep a bookmark, and the whole state must stay under 64 KB.
_MOST_ISSUES_BOOKMARK_BYTES = 46_000
_MOST_EVENTS_BOOKMARK_BYTES = 16_000


class _SyncedStream(BatchStream):
    """Runs a sync, and writes its own rows, its children's and its bookmark in the order that the sync gives them."""

    def __init__(self, tap: Tap, settings: GetSettings, bookmark_key: str, more_columns: Iterable[str] = ()) -> None:
        properties = SCHEMAS[self.name] | dict.fromkeys(more_columns, schemas.TEXT)
        super().__init__(tap, self.name, {"properties": properties}, schemas.key_of(self.name))
        self._settings = settings
        self._bookmark_key = bookmark_key
        self.replication_key = bookmark_key

    def needs(self) -> ConsumerNeeds:
        raise NotImplementedError

    def write_issues(self, step: Issues) -> None:
        raise NotImplementedError

    def write_rows(self, step: Rows) -> None:
        """Only `issues` has streams for them."""

    @cached_property
    def children(self) -> dict[str, BatchStream]:
        """Those that are selected."""
        return {child.name: child for child in self.child_streams if isinstance(child, BatchStream) and child.selected}

    def get_records(self, context: Context | None) -> Iterator[Row]:
        for child in self.children.values():
            child.announce()
        self.stream_state.pop("starting_replication_value", None)  # The SDK's copy of `start_date`.
        saved = {} if self.replication_method == "FULL_TABLE" else dict(self.stream_state)
        issue_count = 0
        for step in origin.steps(self._settings(), self.name, self.needs(), lambda _: saved):
            if isinstance(step, Issues):
                self.write_issues(step)
                issue_count += len(step.issues)
                if self.ABORT_AT_RECORD_COUNT and issue_count > self.ABORT_AT_RECORD_COUNT:
                    break  # A connection test.
            elif isinstance(step, Rows):
                self.write_rows(step)
            elif isinstance(step, Checkpoint):
                self.stream_state.update(step.bookmark())
                self.tap.state_writer.write_state(self.tap_state)
        for child in self.children.values():
            if child.counter.value:
                child.counter.exit()
        sys.stdout.flush()
        yield from ()

    def get_replication_key_signpost(self, context: Context | None = None) -> None:
        """The SDK's is this machine's clock."""

    def compare_start_date(self, value: str, start_date_value: str) -> str:
        """The SDK's cannot read a relative `start_date`. Its answer is not used."""
        return value

    def get_batch_config(self, config: Mapping[str, Any]) -> None:
        """Batch files would be written after the state that covers them."""


class IssuesStream(_SyncedStream):
    name = "issues"

    def __init__(self, tap: Tap, settings: GetSettings, extra_columns: Mapping[str, str]) -> None:
        for column, name in extra_columns.items():
            # An extra column may stand in for a built-in one that holds the same: a list's names, or the day.
            if column in SCHEMAS["issues"] and column not in {"labels", "components", "fix_versions", "due_date"}:
                advice = "which is in use; name the field by its id"
                raise SettingError(f"extra_fields: {name!r} would take the column {column!r}, {advice}.")
        self._extra_columns = list(extra_columns)
        super().__init__(tap, settings, "updated", extra_columns)

    def needs(self) -> ConsumerNeeds:
        own_columns = self.selected_columns
        fields = columns.fields_for(own_columns)
        fields += [columns.extra_field(name) for name in self._extra_columns if name in own_columns]
        fields += [field for stream, field in parts.FIELDS.items() if stream in self.children]
        if "sprints" in self.children:
            fields.append("sprint")
        # Look-up tables are read apart from the issues, so selecting one reads no issue again.
        from_issues = [self, *(self.children[name] for name in (*PART_COUNTS, "users") if name in self.children)]
        selection = [f"{stream.name}.{column}" for stream in from_issues for column in stream.selected_columns]
        selection += [f"{name}.*" for name in schemas.BOOKKEEPING_STREAMS if name in self.children]
        return ConsumerNeeds(
            self._bookmark_key,
            fields,
            streams=list(self.children),
            keeps_tables=True,
            selection=[*sorted(selection), self._masking or ""],
            most_bookmark_bytes=_MOST_ISSUES_BOOKMARK_BYTES + self._bytes_that_events_leave(),
        )

    def write_issues(self, step: Issues) -> None:
        snapshots = rows.issue_rows(step, self._extra_columns, self._masks.columns[self.name])
        passed = {row["id"] for row in self.filtered(snapshots)}
        issues = [issue for issue in step.issues if issue.id in passed]
        for stream, count_column in PART_COUNTS.items():
            counts = self._write_parts(stream, issues, step.extraction)
            for row in snapshots:
                row[count_column] = None if counts is None else counts.get(row["id"], 0)
        for row, issue in zip(snapshots, step.issues, strict=True):
            row["masking"] = self._masking
            row["has_cut_list"] = _has_cut_list(issue)
        self.emit(snapshots)
        written = [rows.version(issue) for issue in issues]
        withheld = [rows.version(issue) for issue in step.issues if issue.id not in passed]
        self.write_rows(ledger.receipt(step.extraction.id, self.name, written, withheld, is_whole=False))

    def write_rows(self, step: Rows) -> None:
        batch = self._masks.applied(step.stream, step.rows)
        if step.stream == "runs":
            batch = [row | {"masking": self._masking, "field_types": self._field_types(row)} for row in batch]
        child = self.children.get(step.stream)
        passed = child.emit(batch) if child else []
        if step.extraction_id and "receipts" in self.children:
            (key,) = schemas.key_of(step.stream)
            written = [str(row[key]) for row in passed if row.get(key)]
            is_key_plain = key in schemas.bookkeeping_columns(step.stream)
            filtered_out = sorted({str(row[key]) for row in batch} - set(written)) if is_key_plain else []
            withheld = [*step.deleted_ids, *filtered_out]
            is_whole = step.is_whole_table
            self.write_rows(ledger.receipt(step.extraction_id, step.stream, written, withheld, is_whole=is_whole))

    def _bytes_that_events_leave(self) -> int:
        """On a wide site the look-ups fill the rest, and each run repeats the versions that have no room."""
        events_stream = self.tap.streams["raw_events"]
        has_bookmark = "progress" in self.tap_state.get("bookmarks", {}).get(events_stream.name, {})
        return 0 if events_stream.selected or has_bookmark else _MOST_EVENTS_BOOKMARK_BYTES

    def _field_types(self, run: Row) -> str | None:
        """What a stream map has rewritten, such as a hash, need be no number or date any more."""
        masked = self._masks.columns[self.name]
        types = extras.read_types(run.get("field_types"))
        return extras.write_types({column: "text" if column in masked else kind for column, kind in types.items()})

    def _write_parts(self, stream: str, issues: list[Issue], extraction: Extraction) -> Counter[str] | None:
        """Gives how many rows each issue got, or None if the stream is not selected or was not fetched."""
        child = self.children.get(stream)
        if not child:
            return None
        batch = rows.part_rows(stream, issues, extraction, self._masks)
        if batch is None:
            return None
        written = child.emit(batch)
        return Counter([row.get("issue_id", "") if isinstance(row, dict) else row.issue_id for row in written])

    @cached_property
    def _masking(self) -> str | None:
        """Stands for all that hides or rewrites values. Rows stored under another masking no longer count."""
        maps = {name: rules for name, rules in (self.config.get("stream_maps") or {}).items() if name != "raw_events"}
        streams = [stream for stream in (self, *self.children.values()) if stream.selected]
        deselected = sorted((stream.name, *path) for stream in streams for path in stream.deselected)
        if not maps and not deselected:
            return None
        recipe = [maps, self.config.get("stream_map_config"), self.config.get("faker_config"), deselected]
        return digest(msgspec.to_builtins(recipe, order="sorted"))

    @cached_property
    def _masks(self) -> Masks:
        streams = [self, *(child for child in self.child_streams if isinstance(child, BatchStream))]
        masked = {stream.name: stream.masked_columns() for stream in streams}
        return Masks(masked, [stream.name for stream in streams if stream.is_filtered()], list(self.children))


def _has_cut_list(issue: Issue) -> bool:
    """Whether it counts more comments or worklogs than Jira would give."""
    for field, name in parts.PAGED_FIELDS.items():
        page = issue.fields.get(field)
        if (
            isinstance(page, dict)
            and isinstance(page.get("total"), int)
            and page["total"] > len(as_list(page.get(name)))
        ):
            return True
    return False


class RawEventsStream(_SyncedStream):
    name = "raw_events"
    selected_by_default = False

    def __init__(self, tap: Tap, settings: GetSettings) -> None:
        super().__init__(tap, settings, "timestamp")

    def needs(self) -> ConsumerNeeds:
        return ConsumerNeeds(self._bookmark_key, events.JIRA_FIELDS, most_bookmark_bytes=_MOST_EVENTS_BOOKMARK_BYTES)

    def write_issues(self, step: Issues) -> None:
        settings = self._settings()
        context = step.extraction.site, settings.environment, settings.severity_by_priority
        self.emit([events.to_event(each, *context) for each in step.issues])


class ChildStream(BatchStream):
    """Written by `issues`, a batch at a time. A context for each issue would make the SDK's state quadratic."""

    parent_stream_type = IssuesStream

    def __init__(self, tap: Tap, name: str) -> None:
        super().__init__(tap, name, {"properties": dict(SCHEMAS[name])}, schemas.key_of(name))
        self.state_partitioning_keys = []

    def get_records(self, context: Context | None) -> Iterable[Row]:
        return ()

    def finalize_state_progress_markers(self, state: dict[str, Any] | None = None) -> None:
        """It has no state. The SDK would write the whole tap's again for each child."""
