"""Builds the DuckDB file from the Parquet folders, and opens it."""

from __future__ import annotations

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.storage import Folder, local_path, replacing
from tap_jira_flow.warehouse.models import STREAMS, literal, models
from tap_jira_flow.warehouse.verdict import Verdict, judge

_SQL_TYPES = {"string": "text", "integer": "bigint", "number": "double", "boolean": "boolean"}
_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_MANY_FILES = 200
_MEMORY_LIMIT = "1200MB"  # Past it DuckDB spills to disk, beside the database.


def build(definitions: Definitions) -> Verdict:
    """The database is replaced only if everything, the checks included, has passed."""
    relations, data = models(definitions), Folder(definitions.data, "--data")
    # A load may be under way. Rows that vouch for others are written last, so they are listed first.
    files = {stream: data.find(stream, ".parquet") for stream in reversed(STREAMS)}
    if not files["issues"] and not files["runs"]:
        raise SettingError(f"{data.root} (--data) holds no extract. Run the tap and the loader first.")
    if files["issues"] and not files["status_segments"]:
        raise SettingError(f"{data.root} (--data) holds no status_segments. Select that stream and extract again.")
    path = local_path(definitions.database)
    try:
        with replacing(path) as draft, duckdb.connect(draft, config=_CONFIG) as database:
            database.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set preserve_insertion_order = false")
            database.execute("set timezone = 'UTC'; set enable_progress_bar = false")
            if not data.is_local:
                database.register_filesystem(data.filesystem)
            for stream, names in files.items():
                _add_source(database, stream, [f"{data.root}/{name}" for name in names])
            for name, is_table, query in relations:
                database.execute(f"create {'table' if is_table else 'view'} {name} as {query}")
            verdict = judge(database)
            database.execute("drop table stg_extractions; drop table stg_live_issues; checkpoint")
            # A log left by a session on the old file would be replayed into the new one.
            Path(f"{path}.wal").unlink(missing_ok=True)
    except (duckdb.Error, OSError) as error:
        raise FlowError(f"Cannot build {path} (--database) from {data.root} (--data): {_brief(error)}") from None
    return verdict


@contextmanager
def opened(database: str) -> Iterator[duckdb.DuckDBPyConnection]:
    if not (path := local_path(database)).is_file():
        raise SettingError(f"There is no {path} (--database). Run jira-flow transform first.")
    try:
        with duckdb.connect(path, read_only=True, config=_CONFIG) as connection:
            connection.execute("set enable_progress_bar = false")
            yield connection
    except duckdb.Error as error:
        raise FlowError(f"Cannot read {path} (--database) as a flow database: {_brief(error)}") from None


def _add_source(database: duckdb.DuckDBPyConnection, stream: str, paths: list[str]) -> None:
    """Gives every column its type, whichever loader wrote the files, and null where they lack it."""
    types = {
        f'"{name}"': "timestamptz" if schema.get("format") else _SQL_TYPES[schema["type"][0]]
        for name, schema in SCHEMAS[stream].items()
    }
    rows = f"select {', '.join(f'null as {name}' for name in types)} where false"
    if paths:
        listed = ", ".join(literal(glob.escape(path)) for path in paths)
        rows += f" union all by name from read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
    casts = ", ".join(f"cast({name} as {kind}) as {name}" for name, kind in types.items())
    # The models read a source several times. That is cheap for large files, but opening many small ones is not.
    kind = "table" if len(paths) > _MANY_FILES else "view"
    database.execute(f"create temporary {kind} src_{stream} as select * replace ({casts}) from ({rows})")


def _brief(error: Exception) -> str:
    return str(error).partition("\n")[0][:400]
