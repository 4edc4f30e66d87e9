"""Carries the user's `extra_fields` into the facts and the views, where their SQL has a mark for them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import cast

from tap_jira_flow.warehouse.text import identifier, literal, table

_MARK = re.compile(r"/\* extra_fields of (\w+) \*/")
_CARRIERS = ("fct_issues", "int_counted_issues", "flow_cohort", "flow_aging_wip")


def with_extra_fields(queries: Mapping[str, str], columns: Sequence[str]) -> dict[str, str]:
    """A column whose name a relation already uses gets the prefix `extra_`."""
    if not columns:
        return {**queries, "param_extra_fields": _listing({})}
    taken = {name for carrier in _CARRIERS for name in _columns_of(queries[carrier])}
    names = {column: _free_name(column, taken, columns) for column in columns}

    def selected(mark: re.Match[str]) -> str:
        """`extracted` is jira_issues, where a column still has its own name."""
        sources = names.keys() if mark[1] == "extracted" else names.values()
        pairs = zip(sources, names.values(), strict=True)
        return "".join(f", {mark[1]}.{identifier(source)} as {identifier(name)}" for source, name in pairs)

    filled = {name: _MARK.sub(selected, queries[name]) for name in _CARRIERS}
    values = "".join(map(_current_value, columns))
    filled["int_current_values"] = queries["int_current_values"].replace("/* extra_values */", values)
    return {**queries, **filled, "param_extra_fields": _listing(names)}


def _current_value(column: str) -> str:
    return f" union all select id, created, {literal(column)}, cast({identifier(column)} as text) from issues"


def _columns_of(query: str) -> list[str]:
    import sqlglot  # Slow to import, and most users have no extra fields.

    return cast(sqlglot.exp.Select, sqlglot.parse_one(query, "duckdb")).named_selects


def _free_name(column: str, taken: set[str], columns: Sequence[str]) -> str:
    name = column
    while name.lower() in taken or (name != column and name in columns):
        name = f"extra_{name}"
    return name


def _listing(names: Mapping[str, str]) -> str:
    return table("column_name text, fact_name text", list(names.items()))
