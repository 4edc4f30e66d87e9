"""The stored streams, as DuckDB's `src_<stream>` relations."""

from __future__ import annotations

import glob

import duckdb

from tap_jira_flow.errors import SettingError
from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.store.files import Files, current_files
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.streams import column_types
from tap_jira_flow.warehouse.text import literal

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
    types = {f'"{name}"': kind for name, kind in column_types(stream).items()}
    rows = f"select {', '.join(f'null as {name}' for name in types)} where false"
    if paths:
        rows += f" union all by name from {read_parquet(paths)}"
    lists = {f'"{name}"' for name, schema in SCHEMAS[stream].items() if "items" in schema}
    casts = ", ".join(
        f"cast({_as_json(name) if name in lists else name} as {kind}) as {name}" for name, kind in types.items()
    )
    # The models read a source several times. That is cheap for large files, but opening many small ones is not.
    kind = "table" if len(paths) > _MANY_FILES else "view"
    database.execute(f"create {kind} src_{stream} as select * replace ({casts}) from ({rows})")


def _as_json(column: str) -> str:
    """Some loaders store real lists, whose plain text is no JSON."""
    return f"if(typeof({column}) like '%[]', to_json({column})::text, {column}::text)"


def read_parquet(paths: list[str]) -> str:
    return f"read_parquet({path_list(paths)}, union_by_name = true, hive_partitioning = false)"


def path_list(paths: list[str]) -> str:
    return f"[{', '.join(literal(glob.escape(path)) for path in paths)}]"
