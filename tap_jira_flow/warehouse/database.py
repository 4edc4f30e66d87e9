"""Builds the DuckDB file from the Parquet folders."""

from __future__ import annotations

import os
import shutil
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

import duckdb

from tap_jira_flow.errors import FlowError
from tap_jira_flow.model.extras import read_types
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.store.files import Files, read_sound_files
from tap_jira_flow.store.folder import Folder, make_folder, replacing
from tap_jira_flow.store.scratch import scratch_path
from tap_jira_flow.store.streams import column_types
from tap_jira_flow.warehouse import previous
from tap_jira_flow.warehouse.comments import describe_columns
from tap_jira_flow.warehouse.models import Model, models
from tap_jira_flow.warehouse.reading import NO_EXTENSIONS
from tap_jira_flow.warehouse.schedule import create_all
from tap_jira_flow.warehouse.sources import add_sources
from tap_jira_flow.warehouse.text import brief, literal
from tap_jira_flow.warehouse.verdict import Verdict, judge

_MEMORY_LIMIT = "1400MB"  # Past it DuckDB spills to disk, beside the database.
# A newer storage version would shut out older clients. A draft needs no log, since a crash discards it.
# Small row groups are written and read by every core, and leave little for the checkpoint, which uses one.
_DRAFT_OPTIONS = "storage_version 'v1.0.0', recovery_mode 'no_wal_writes', row_group_size 32768"
_SETTINGS_FOR_SPEED = (
    "preserve_insertion_order = false",
    "checkpoint_threshold = '1TB'",  # One checkpoint, at the end, is enough.
    "disabled_compression_methods = 'fsst'",  # It saves a sixth of the file, and slows both writing and reading.
)
# With fewer issues a model keeps only one core busy. With more it uses them all, and needs the memory to itself.
_FEW_ISSUES = 150_000
# Finished syncs come last, since they outrank backfills, which may have other settings.
_FIELD_TYPES = """
    select field_types from src_runs
    group by field_types
    order by max(case when mode = 'sync' and is_finished then run_id end) nulls first, max(run_id)
"""


def build(definitions: Definitions) -> Verdict:
    """The database is replaced only if everything, the checks included, has passed."""
    definitions.in_force()  # A wrong setting is named before any file is read.
    data = Folder(definitions.data, "--data")
    path = local_path(definitions.database).resolve()
    try:
        return read_sound_files(data, partial(_build_from, definitions, data, path))
    except (duckdb.Error, OSError) as error:
        raise FlowError(f"Cannot build {path} (--database) from {data.root} (--data): {brief(error)}") from None


def connect(spill_folder: str) -> duckdb.DuckDBPyConnection:
    """An empty database in memory, with a limit on it."""
    database = duckdb.connect(config=NO_EXTENSIONS)
    database.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set temp_directory = {literal(spill_folder)}")
    database.execute("set global parquet_metadata_cache = true")  # The models read each file several times.
    database.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    return database


def _build_from(definitions: Definitions, data: Folder, path: Path, files: Files, damaged: list[str]) -> Verdict:
    make_folder(path.parent)
    # The connection's lock on the old file must outlive the swap.
    with scratch_path(path.parent, ".spill") as spill_folder, connect(str(spill_folder)) as database:
        with replacing(path) as draft:
            add_sources(database, data, files)
            extra_columns = _extra_columns(database)
            relations = models(definitions, extra_columns, damaged)
            if not data.is_local:
                relations = list(map(_reading_files_once, relations))
            verdict = _build_draft(database, relations, extra_columns, path, draft)
        # What a crashed client left in this log has been carried over, and must not be replayed again.
        Path(f"{path}.wal").unlink(missing_ok=True)
    return verdict


def _reading_files_once(model: Model) -> Model:
    """Each reading of a view of the streams would ask the store for every file again."""
    reads_files = any(name.startswith("src_") for name in model.references)
    return replace(model, scratch_kind="table") if reads_files else model


def _build_draft(
    database: duckdb.DuckDBPyConnection, relations: list[Model], extra_columns: Collection[str], path: Path, draft: Path
) -> Verdict:
    has_previous = previous.attach_previous(database, path)
    database.execute(f"attach {literal(draft)} as draft ({_DRAFT_OPTIONS}); use draft")
    try:
        indexes = []
        if has_previous:
            shutil.copymode(path, draft)
            kept = {model.name for model in relations if model.materialized != "scratch"}
            indexes = previous.carry_over(database, path, kept)
        _create_models(database, relations)
        describe_columns(database, relations, extra_columns)
        for statement in indexes:
            database.execute(statement)
        verdict = judge(database)
        database.execute("checkpoint draft")
    finally:
        database.execute("use memory; detach draft")
    if has_previous and os.name != "posix":  # Elsewhere an open file cannot be replaced.
        database.execute("detach previous")
    return verdict


def _extra_columns(database: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """Each with the type that a run gave it last. The stored values have no say, so no type changes with them."""
    types: dict[str, str] = {}
    for (listed,) in database.execute(_FIELD_TYPES).fetchall():
        types |= read_types(listed)
    built_in = column_types("issues")
    return {name: types.get(name, "text") for name in database.sql("from src_issues").columns if name not in built_in}


def _create_models(database: duckdb.DuckDBPyConnection, relations: list[Model]) -> None:
    for setting in _SETTINGS_FOR_SPEED:
        database.execute(f"set global {setting}")
    ((issue_rows,),) = database.execute("select count(*) from memory.main.src_issues").fetchall()
    if issue_rows < _FEW_ISSUES:
        create_all(database, relations, most_at_once=3)
    else:
        database.execute(f"set block_allocator_memory = '{_MEMORY_LIMIT}'")  # Keeps freed memory for the next model.
        create_all(database, relations, most_at_once=1)
