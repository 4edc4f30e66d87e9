"""Opens a built database. It imports nothing of the build, so that the commands that only read start quickly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir
from typing import Any

import duckdb

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.warehouse.text import brief, literal

NO_EXTENSIONS: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
HOW_TO_BUILD = "Run jira-flow sync, or jira-flow transform, to build it."


@contextmanager
def opened(
    database: str, *, memory_limit: str | None = None, setting: str = "--database"
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Past `memory_limit` DuckDB spills to a temporary folder, which it makes and removes. Errors name `setting`."""
    path = local_path(database)
    if not path.is_file():
        raise SettingError(f"There is no {path} ({setting}). {HOW_TO_BUILD}")
    try:
        with duckdb.connect(path, read_only=True, config=NO_EXTENSIONS) as connection:
            connection.execute("set enable_progress_bar = false")
            if memory_limit:
                limit_memory(connection, memory_limit, Path(gettempdir(), f"jira-flow-{token_hex(16)}"))
            yield connection
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        cause = f"{path} ({setting}) is not a flow database of this version ({brief(error)})."
        raise FlowError(f"{cause} {HOW_TO_BUILD}") from None
    except duckdb.Error as error:
        raise FlowError(f"Cannot read {path} ({setting}) as a flow database: {brief(error)}") from None


def limit_memory(connection: duckdb.DuckDBPyConnection, limit: str, spill_folder: Path | str) -> None:
    connection.execute(f"set memory_limit = '{limit}'; set temp_directory = {literal(spill_folder)}")
