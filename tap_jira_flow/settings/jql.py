"""The user's own JQL, made safe to put between brackets."""

from __future__ import annotations

import re
from typing import Any

from tap_jira_flow.settings import inputs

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
