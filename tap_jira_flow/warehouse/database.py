"""Builds the DuckDB file from the Parquet folders, and opens it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.storage import Folder, local_path, replacing
from tap_jira_flow.warehouse.models import Model, models
from tap_jira_flow.warehouse.sources import add_sources
from tap_jira_flow.warehouse.verdict import Verdict, judge

_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_MEMORY_LIMIT = "1200MB"  # Past it DuckDB spills to disk, beside the database.


def build(definitions: Definitions) -> Verdict:
    """The database is replaced only if everything, the checks included, has passed."""
    relations, data = models(definitions), Folder(definitions.data, "--data")
    path = local_path(definitions.database)
    try:
        with replacing(path) as draft, duckdb.connect(draft, config=_CONFIG) as database:
            database.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set preserve_insertion_order = false")
            database.execute("set timezone = 'UTC'; set enable_progress_bar = false")
            add_sources(database, data)
            for model in relations:
                _create(database, model)
            verdict = judge(database)
            database.execute("checkpoint")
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


def _create(database: duckdb.DuckDBPyConnection, model: Model) -> None:
    kind = "temporary table" if model.materialized == "scratch" else model.materialized
    database.execute(f"create {kind} {model.name} as {model.query}")
    if model.severity == "error":
        messages = database.execute(f"select message from {model.name} order by message").fetchall()
        if messages:
            raise SettingError("\n".join(message for (message,) in messages))


def _brief(error: Exception) -> str:
    return str(error).partition("\n")[0][:400]
