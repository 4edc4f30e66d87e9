"""The transform's staging models over a set of files: what a compaction decides by, and must not change."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from duckdb import DuckDBPyConnection

from tap_jira_flow.warehouse.models import Model, staging_models
from tap_jira_flow.warehouse.schedule import refuse_if_failed
from tap_jira_flow.warehouse.sources import add_source
from tap_jira_flow.warehouse.text import identifier

# The rows of each relation, as their count and the sum of their hashes.
Digests = dict[str, object]

# The one scratch table that the measures may read. The others are steps on the way, and show superseded rows too.
_ALSO_COMPARED = "stg_last_sync"
_models = cache(staging_models)


def stage(database: DuckDBPyConnection, paths: Mapping[str, list[str]], *, with_needs: bool) -> None:
    """Raises what the transform would, if a check of the stored rows fails."""
    for stream, stream_paths in paths.items():
        add_source(database, stream, stream_paths)
    for model in _models():
        if model.name.endswith("_needs") and not with_needs:
            continue
        # The live rows are most of the data, and are read too seldom here to be worth their memory.
        kind = "view" if model.name.startswith("jira_") else model.scratch_kind
        database.execute(f"create temporary {kind} {model.name} as {model.query}")
        refuse_if_failed(database, model)


def digests(database: DuckDBPyConnection) -> Digests:
    return {model.name: _digest(database, model) for model in _models() if _is_compared(model)}


def _is_compared(model: Model) -> bool:
    return model.materialized != "scratch" or model.severity is not None or model.name == _ALSO_COMPARED


def _digest(database: DuckDBPyConnection, model: Model) -> object:
    # Columns that the tap does not know come in the order of the files that have them.
    columns = sorted(database.sql(f"from {model.name}").columns)
    row = ", ".join(map(identifier, columns))
    return columns, database.execute(f"select count(*), sum(hash({row})) from {model.name}").fetchall()
