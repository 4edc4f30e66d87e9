"""The stored streams, as DuckDB's `src_<stream>` relations."""

from __future__ import annotations

import glob

import duckdb

from tap_jira_flow.errors import SettingError
from tap_jira_flow.storage import Folder
from tap_jira_flow.warehouse.streams import STREAMS, column_types
from tap_jira_flow.warehouse.text import literal

_MANY_FILES = 200


def add_sources(database: duckdb.DuckDBPyConnection, data: Folder) -> None:
    # A load may be under way. Rows that vouch for others are written last, so they are listed first.
    files = {stream: data.find(stream, ".parquet") for stream in reversed(STREAMS)}
    if not files["issues"] and not files["runs"]:
        raise SettingError(f"{data.root} (--data) holds no extract. Run the tap and the loader first.")
    if files["issues"] and not files["status_segments"]:
        advice = "Select that stream, and extract again with --full-refresh"
        raise SettingError(f"{data.root} (--data) holds no status_segments. {advice}.")
    if not data.is_local:
        database.register_filesystem(data.filesystem)
    for stream, names in files.items():
        _add_source(database, stream, [f"{data.root}/{name}" for name in names])


def _add_source(database: duckdb.DuckDBPyConnection, stream: str, paths: list[str]) -> None:
    """Gives every column its type, whichever loader wrote the files, and null where they lack it."""
    types = {f'"{name}"': kind for name, kind in column_types(stream).items()}
    rows = f"select {', '.join(f'null as {name}' for name in types)} where false"
    if paths:
        listed = ", ".join(literal(glob.escape(path)) for path in paths)
        rows += f" union all by name from read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
    casts = ", ".join(f"cast({name} as {kind}) as {name}" for name, kind in types.items())
    # The models read a source several times. That is cheap for large files, but opening many small ones is not.
    kind = "table" if len(paths) > _MANY_FILES else "view"
    database.execute(f"create temporary {kind} src_{stream} as select * replace ({casts}) from ({rows})")
