"""The Singer tap that hands the finished tables to any loader."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime, timezone
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection
from singer_sdk import Stream
from singer_sdk.helpers.capabilities import PluginCapabilities, TapCapabilities
from singer_sdk.mapper import RemoveRecordTransform
from singer_sdk.singerlib import ActivateVersionMessage

from tap_jira_flow.base_tap import BaseTap, add_columns
from tap_jira_flow.batch_stream import BatchStream
from tap_jira_flow.model.parts import Row
from tap_jira_flow.model.schemas import BOOLEAN, INTEGER, NUMBER, TEXT, TEXT_LIST, TIME
from tap_jira_flow.settings import project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.tables import TablesSettings
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.tables import TIMESTAMP, Column, Table, tables
from tap_jira_flow.warehouse.text import identifier

_BATCH_ROWS = 2048
_JSON_TYPES: dict[str, dict[str, Any]] = {
    "VARCHAR": TEXT,
    "VARCHAR[]": TEXT_LIST,
    "INTEGER": INTEGER,
    "BIGINT": INTEGER,
    "DOUBLE": NUMBER,
    "BOOLEAN": BOOLEAN,
    "DATE": TEXT | {"format": "date"},
    TIMESTAMP: TIME,
}
# Stream maps expect text, and DuckDB makes it several times faster than Python.
_AS_TEXT = {
    "DATE": "cast({} as text)",
    TIMESTAMP: "strftime(make_timestamp(epoch_us({})), '%Y-%m-%dT%H:%M:%S.%f+00:00')",
}


class TapJiraFlowTables(BaseTap):
    """Reads the finished tables of a flow database: issues, cycle times, sprints and forecasts."""

    name = "tap-jira-flow-tables"
    config_jsonschema = TablesSettings.json_schema()
    capabilities = [  # noqa: RUF012
        TapCapabilities.CATALOG,
        TapCapabilities.DISCOVER,
        TapCapabilities.ACTIVATE_VERSION,
        PluginCapabilities.ABOUT,
        PluginCapabilities.STREAM_MAPS,
        PluginCapabilities.STRUCTURED_LOGGING,
    ]

    def __init__(self, **arguments: Any) -> None:
        self.started_at = datetime.now(timezone.utc)
        self._until_the_end = ExitStack()
        super().__init__(**arguments)

    @cached_property
    def settings(self) -> TablesSettings:
        return TablesSettings.load(self.config)

    @cached_property
    def connection(self) -> DuckDBPyConnection:
        """One for all streams. It keeps the file that it opened, even when a transform puts another in its place."""
        database = self.settings.database or _projects_database()
        return self._until_the_end.enter_context(opened(database, setting="database"))

    def discover_streams(self) -> list[Stream]:
        """Meltano selects whatever is discovered, so the huge tables are hidden until they are asked for."""
        asked_for = self.settings.extra_streams
        return [
            TableStream(self, each) for each in tables(self.connection) if each.is_default or each.name in asked_for
        ]

    def setup_mapper(self) -> None:
        for name in self.catalog.keys() & self.streams.keys():
            # A catalog that was saved earlier lacks the extra fields that have come since.
            add_columns(self.catalog[name], self.streams[name].schema["properties"])
        super().setup_mapper()

    def run(self) -> None:
        with self._until_the_end:
            self.sync_all()


class TableStream(BatchStream):
    tap: TapJiraFlowTables

    def __init__(self, tap: TapJiraFlowTables, table: Table) -> None:
        properties = {column.name: _json_schema(column, table) for column in table.columns}
        super().__init__(tap, table.name, {"description": table.description, "properties": properties}, table.key)
        self._table = table
        # Loaders retire the rows of lower versions, so it must rise even if an older database is put back.
        self._version = int(tap.started_at.timestamp() * 1000)
        self.envelope = {"version": self._version, "time_extracted": tap.started_at}

    @property
    def emit_activate_version_messages(self) -> bool:
        """The SDK's come before the rows, so a loader would empty each table first, and a failed run leave it so."""
        return False

    def get_records(self, context: object) -> Iterator[Row]:
        names = [column.name for column in self._table.columns]
        values = [_AS_TEXT.get(column.type, "{}").format(identifier(column.name)) for column in self._table.columns]
        result = self.tap.connection.execute(f"select {', '.join(values)} from ({self._table.query})")
        while rows := result.fetchmany(self.ABORT_AT_RECORD_COUNT or _BATCH_ROWS):
            self.emit([dict(zip(names, row, strict=True)) for row in rows])
            if self.ABORT_AT_RECORD_COUNT:
                return  # A connection test, which must retire nothing.
        if self.tap.settings.emit_activate_version_messages and not self.ABORT_AT_RECORD_COUNT:
            self._retire_older_rows()
        sys.stdout.flush()
        yield from ()

    def _retire_older_rows(self) -> None:
        for stream_map in self.stream_maps:
            if not isinstance(stream_map, RemoveRecordTransform):
                self.tap.write_message(ActivateVersionMessage(stream_map.stream_alias, self._version))


def _projects_database() -> str:
    utility = project.read_plugin("jira-flow", Definitions.options())
    return str(Definitions.load_one("database", utility.config))


def _json_schema(column: Column, table: Table) -> dict[str, Any]:
    kind = {"type": ["string"], "maxLength": 32} if column.name in table.key else _JSON_TYPES[column.type]
    return kind | {"description": column.description}
