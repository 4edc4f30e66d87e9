"""Builds the DuckDB file from the Parquet folders, and opens it."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.storage import Folder, local_path, replacing
from tap_jira_flow.warehouse import previous
from tap_jira_flow.warehouse.files import Files, read_steadily
from tap_jira_flow.warehouse.models import Model, models
from tap_jira_flow.warehouse.sources import add_sources
from tap_jira_flow.warehouse.streams import column_types
from tap_jira_flow.warehouse.text import brief, literal
from tap_jira_flow.warehouse.verdict import Verdict, judge

_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_MEMORY_LIMIT = "1200MB"  # Past it DuckDB spills to disk, beside the database.
_MODELS_PER_COMMIT = 16  # Each commit waits for the disk, but only a commit frees the tables that were dropped.
_STORAGE_VERSION = "v1.0.0"  # A newer one would shut out older clients.


def build(definitions: Definitions) -> Verdict:
    """The database is replaced only if everything, the checks included, has passed."""
    definitions.in_force()  # A wrong setting is named before any file is read.
    data = Folder(definitions.data, "--data")
    path = local_path(definitions.database).resolve()
    try:
        return read_steadily(data, partial(_build_from, definitions, data, path))
    except (duckdb.Error, OSError) as error:
        raise FlowError(f"Cannot build {path} (--database) from {data.root} (--data): {brief(error)}") from None


def connect(spill_folder: str) -> duckdb.DuckDBPyConnection:
    """An empty database in memory, with a limit on it."""
    database = duckdb.connect(config=_CONFIG)
    database.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set temp_directory = {literal(spill_folder)}")
    database.execute("set timezone = 'UTC'; set enable_progress_bar = false")
    return database


@contextmanager
def opened(database: str) -> Iterator[duckdb.DuckDBPyConnection]:
    if not (path := local_path(database)).is_file():
        raise SettingError(f"There is no {path} (--database). Run jira-flow transform first.")
    try:
        with duckdb.connect(path, read_only=True, config=_CONFIG) as connection:
            connection.execute("set enable_progress_bar = false")
            yield connection
    except duckdb.Error as error:
        raise FlowError(f"Cannot read {path} (--database) as a flow database: {brief(error)}") from None


def _build_from(definitions: Definitions, data: Folder, path: Path, files: Files) -> Verdict:
    spill_folder = path.with_name(f".{uuid.uuid4().hex}.spill")
    with connect(str(spill_folder)) as database:  # Its lock on the old file must outlive the swap.
        with replacing(path) as draft:
            add_sources(database, data, files)
            verdict = _build_draft(database, definitions, path, draft)
        # What a crashed client left in this log has been carried over, and must not be replayed again.
        Path(f"{path}.wal").unlink(missing_ok=True)
    return verdict


def _build_draft(database: duckdb.DuckDBPyConnection, definitions: Definitions, path: Path, draft: Path) -> Verdict:
    has_previous = previous.attach_previous(database, path)
    relations = models(definitions, _extra_columns(database))
    database.execute(f"attach {literal(draft)} as draft (storage_version '{_STORAGE_VERSION}'); use draft")
    try:
        indexes = []
        if has_previous:
            shutil.copymode(path, draft)
            kept = {model.name for model in relations if model.materialized != "scratch"}
            indexes = previous.carry_over(database, path, kept)
        database.execute("set preserve_insertion_order = false")
        _create_all(database, relations)
        for statement in indexes:
            database.execute(statement)
        verdict = judge(database)
        database.execute("checkpoint draft")
    finally:
        database.execute("use memory; detach draft")
    if has_previous and os.name != "posix":  # Elsewhere an open file cannot be replaced.
        database.execute("detach previous")
    return verdict


def _extra_columns(database: duckdb.DuckDBPyConnection) -> list[str]:
    built_in = column_types("issues")
    return [name for name in database.sql("from src_issues").columns if name not in built_in]


def _create_all(database: duckdb.DuckDBPyConnection, relations: list[Model]) -> None:
    scratch = {model.name for model in relations if model.materialized == "scratch"}
    last_reader = {name: model.name for model in relations for name in model.references & scratch}
    for first in range(0, len(relations), _MODELS_PER_COMMIT):
        with _transaction(database):
            for model in relations[first : first + _MODELS_PER_COMMIT]:
                _create(database, model)
                for name in model.references & scratch:
                    if last_reader[name] == model.name:  # Not kept to the end, since it is held in memory.
                        database.execute(f"drop table temp.{name}")


@contextmanager
def _transaction(database: duckdb.DuckDBPyConnection) -> Iterator[None]:
    database.begin()
    try:
        yield
    except BaseException:
        database.rollback()
        raise
    database.commit()


def _create(database: duckdb.DuckDBPyConnection, model: Model) -> None:
    if model.materialized == "scratch":
        database.execute(f"create temporary table {model.name} as {model.query}")
    else:
        database.execute(f"create {model.materialized} {model.name} as {model.query}")
        database.execute(f"comment on {model.materialized} {model.name} is {literal(previous.mark(model.name))}")
    if model.severity == "error":
        messages = database.execute(f"select message from {model.name} order by message").fetchall()
        if messages:
            raise SettingError("\n".join(message for (message,) in messages))
