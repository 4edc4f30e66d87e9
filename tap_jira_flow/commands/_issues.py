"""Finds the one issue that a user named."""

from __future__ import annotations

import re

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse.text import literal

_KEY_IN_URL = re.compile(r"(?:/browse/|/issues/|selectedIssue=)(\w+-\d+)", re.IGNORECASE)


def find_issue(connection: DuckDBPyConnection, typed: str) -> str:
    """Its id."""
    name = _key_or_id(typed)
    column = "issue_id" if name.isdecimal() else "upper(issue_key)"
    found = connection.execute(f"select issue_id from fct_issues where {column} = {literal(name)}").fetchone()
    if found is None:
        raise SettingError(
            f"The database has no issue {name}. It may be out of scope, have ended before start_date, be newer than"
            " the last sync, or have been deleted or moved to another key."
        )
    return str(found[0])


def _key_or_id(typed: str) -> str:
    """From a key in any letter case, such as `web 123` or `#WEB-123`, an id, or the address of the issue's page."""
    in_url = _KEY_IN_URL.search(typed)
    name = in_url[1] if in_url else typed.strip().removeprefix("#")
    return re.sub(r"[\s\u2010-\u2015-]+(?=\d+$)", "-", name).upper()
