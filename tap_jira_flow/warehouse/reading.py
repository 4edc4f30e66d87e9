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
def opened(database: str, *, setting: str = "--database") -> Iterator[duckdb.DuckDBPyConnection]:
    """Errors name `setting`. Memory has only DuckDB's own limit, since the views' percentiles cannot spill to disk."""
    path = local_path(database)
    if not path.is_file():
        raise SettingError(f"There is no {path} ({setting}). {HOW_TO_BUILD}")
    spill_folder = Path(gettempdir(), f"jira-flow-{token_hex(16)}")  # DuckDB makes and removes it.
    try:
        with duckdb.connect(path, read_only=True, config=NO_EXTENSIONS) as connection:
            connection.execute(f"set enable_progress_bar = false; set temp_directory = {literal(spill_folder)}")
            yield connection
    except (duckdb.CatalogException, duckdb.BinderException) as error:
        cause = f"{path} ({setting}) is not a flow database of this version ({brief(error)})."
        raise FlowError(f"{cause} {HOW_TO_BUILD}") from None
    except duckdb.OutOfMemoryException as error:
        raise FlowError(f"There is too little memory to read {path} ({setting}): {brief(error)}") from None
    except duckdb.Error as error:
        raise FlowError(f"Cannot read {path} ({setting}) as a flow database: {brief(error)}") from None
