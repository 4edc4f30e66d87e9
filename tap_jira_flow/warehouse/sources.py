"""The stored streams, as DuckDB's `src_<stream>` relations."""

from __future__ import annotations

import glob

import duckdb

from tap_jira_flow.errors import SettingError
from tap_jira_flow.store.files import Files, current_files
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.streams import column_types
from tap_jira_flow.warehouse.text import identifier, literal

_MANY_FILES = 200


def add_sources(database: duckdb.DuckDBPyConnection, data: Folder, files: Files | None = None) -> None:
    files = files or current_files(data)
    require_extract(data, files)
    if not data.is_local:
        database.register_filesystem(data.filesystem)
    for stream, names in files.items():
        add_source(database, stream, [f"{data.root}/{name}" for name in names])


def require_extract(data: Folder, files: Files) -> None:
    if not files["issues"] and not files["runs"]:
        raise SettingError(f"{data.root} (--data) holds no extract. Run jira-flow sync, or the tap and a loader.")


def add_source(database: duckdb.DuckDBPyConnection, stream: str, paths: list[str]) -> None:
    """Gives every column its type, whichever loader wrote the files, and null where they lack it."""
    types = column_types(stream)
    rows = read_parquet(paths) if paths else "(select 1 where false)"
    stored = database.execute(f"describe from {rows}").fetchall() if paths else []
    values = {name.lower(): _plain(name, kind) for name, kind, *_ in stored}
    known = [f"cast({values.get(name, 'null')} as {kind}) as {identifier(name)}" for name, kind in types.items()]
    extra = [identifier(name) for name, *_ in stored if name.lower() not in types]
    # The models read a source several times. That is cheap for large files, but opening many small ones is not.
    kind = "table" if len(paths) > _MANY_FILES else "view"
    database.execute(f"create {kind} src_{stream} as select {', '.join([*known, *extra])} from {rows}")


def _plain(column: str, stored_type: str) -> str:
    """Some loaders store real lists, whose plain text is no JSON."""
    return f"to_json({identifier(column)})" if stored_type.endswith("[]") else identifier(column)


def read_parquet(paths: list[str]) -> str:
    return f"read_parquet({path_list(paths)}, union_by_name = true, hive_partitioning = false)"


def path_list(paths: list[str]) -> str:
    return f"[{', '.join(literal(glob.escape(path)) for path in paths)}]"
