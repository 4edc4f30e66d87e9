"""The file that a transform replaces. Whatever the user keeps in it is carried into the new one."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import duckdb

from tap_jira_flow.errors import SettingError
from tap_jira_flow.store.migrations.database import made_by_first_release
from tap_jira_flow.warehouse.text import brief, identifier, literal

_RELATIONS = """
    select 'table', schema_name, table_name, comment from duckdb_tables() where database_name = 'previous'
    union all
    select 'view', schema_name, view_name, comment from duckdb_views() where database_name = 'previous' and not internal
"""
_OTHER_OBJECTS = """
    select count(*) from (
        select database_name from duckdb_schemas() where schema_name <> 'main' and not internal
        union all select database_name from duckdb_sequences()
        union all select database_name from duckdb_types() where not internal
        union all select database_name from duckdb_functions() where not internal
    ) where database_name = 'previous'
"""
# DuckDB has no type for these errors: another process on Unix, another on Windows, and this one.
_IN_USE = ("Could not set lock on file", "File is already open in", "Unique file handle conflict")


def mark(name: str) -> str:
    """The last line of the comment on each of our relations. It holds the name, so a renamed one is the user's."""
    return f"{name}, rebuilt by each jira-flow transform"


def attach_previous(database: duckdb.DuckDBPyConnection, path: Path) -> bool:
    """Whether there is a file. While it is attached, others can read it but not write to it."""
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        database.execute(f"attach {literal(path)} as previous (type duckdb, read_only)")
    except duckdb.Error as error:
        # What a writer added would be lost with the old file, and its log would be replayed into the new one.
        if any(words in str(error) for words in _IN_USE):
            advice = "is open for writing in another program. Close it there, or open it read-only."
        else:
            advice = f"cannot be read, so it is left alone. Name another file, or remove it: {brief(error)}"
        raise SettingError(f"{path} (--database) {advice}") from None
    return True


def carry_over(database: duckdb.DuckDBPyConnection, path: Path, needed_names: Collection[str]) -> list[str]:
    """Copies the user's objects into `draft`. Gives the statements that put their indexes on our tables back."""
    relations = database.execute(_RELATIONS).fetchall()
    in_main = {name: (kind, comment) for kind, schema, name, comment in relations if schema == "main"}
    unmarked = {name for name, (_, comment) in in_main.items() if not comment}
    ours = {name for name, (_, comment) in in_main.items() if comment and comment.splitlines()[-1] == mark(name)}
    ours |= made_by_first_release(unmarked)
    clashes = sorted(name for name in in_main.keys() - ours if name.lower() in needed_names)
    if clashes:
        raise SettingError(f"{path} (--database) has a {clashes[0]} that the transform did not make. Rename it.")
    has_users_objects = len(relations) > len(ours) or database.execute(_OTHER_OBJECTS).fetchall() != [(0,)]
    if has_users_objects:
        database.execute("copy from database previous to draft")
        for name in ours:
            kind, _ = in_main[name]
            database.execute(f"drop {kind} draft.main.{identifier(name)}")
        database.execute("checkpoint draft")  # Frees their room in the file.
    indexes = "select table_name, sql from duckdb_indexes() where database_name = 'previous' and schema_name = 'main'"
    return [sql for table, sql in database.execute(indexes).fetchall() if table in ours and table in needed_names]
