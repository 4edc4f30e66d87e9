"""Builds JQL. Values are quoted, and instants are epoch milliseconds, which no time zone can shift."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

from tap_jira_flow.model.timestamps import epoch_ms

# By id, because the category's name is translated.
FINISHED = "statusCategory = 3"
UNFINISHED = "statusCategory != 3"


def quote(value: str) -> str:
    return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))


def one_of(field: str, values: Iterable[str], operator: str = "in") -> str:
    return f"{field} {operator} ({', '.join(map(quote, values))})"


def since(field: str, moment: datetime) -> str:
    """Rounded down, since the index may hold whole seconds."""
    return f"{field} >= {epoch_ms(moment.replace(microsecond=0))}"


def before(field: str, moment: datetime) -> str:
    return f"{field} < {epoch_ms(moment)}"


def all_of(*clauses: str | None) -> str:
    return " AND ".join(f"({clause})" for clause in clauses if clause)


def any_of(*clauses: str | None) -> str:
    return " OR ".join(f"({clause})" for clause in clauses if clause)


def scope(project_keys: Iterable[str], user_jql: str | None) -> str:
    keys = list(project_keys)
    return all_of(one_of("project", keys) if keys else None, user_jql)
