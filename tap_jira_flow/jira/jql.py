"""Builds JQL. Values are quoted, and instants are epoch milliseconds, which no time zone can shift."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from tap_jira_flow import inputs
from tap_jira_flow.model.timestamps import epoch_ms

# By id, because the category's name is translated.
IN_PROGRESS = "statusCategory = 4"
MAX_FILTER_LENGTH = 100_000

_QUOTED = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
_TOKEN = re.compile(rf"""{_QUOTED}|\\.|\border\s+by\b|[()"']""", re.IGNORECASE | re.DOTALL)


def user_filter(value: Any) -> str:
    """Drops the user's ORDER BY, and makes sure that the rest cannot reach outside the brackets put around it."""
    if len(query := inputs.text(value)) > MAX_FILTER_LENGTH:
        raise ValueError(f"longer than {MAX_FILTER_LENGTH} characters; save it as a filter and write filter = ID")
    # Pasted text brings non-breaking spaces, which are meant only inside quotes.
    query, depth = re.sub(f"({_QUOTED})|\xa0", lambda match: match[1] or " ", query), 0
    for token in _TOKEN.finditer(query):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] in "\"'":
            raise ValueError("a quote is never closed")
        if depth < 0:
            break
        if depth == 0 and token[0][0] in "oO":
            if re.search(r"\s(and|or)\s", _TOKEN.sub("_", query[token.end() :]), re.IGNORECASE):
                raise ValueError("a condition follows ORDER BY; put it before")
            return query[: token.start()].strip()
    if depth:
        raise ValueError("its brackets do not match")
    return query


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
