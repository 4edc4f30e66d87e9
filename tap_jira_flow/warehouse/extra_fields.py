"""Carries the user's `extra_fields` into the facts and the views, where their SQL has a mark for them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple, cast

from tap_jira_flow.store.streams import column_types
from tap_jira_flow.warehouse.text import identifier, literal, table

_MARK = re.compile(r"/\* extra_fields of (\w+) \*/")
_CARRIERS = ("fct_issues", "int_counted_issues", "flow_cohort", "flow_aging_wip")
_DAY = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])"
_TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+][01][0-9]:?[0-5][0-9])"


class _Type(NamedTuple):
    sql: str
    pattern: str  # Other text becomes null. PostgreSQL has no cast that would forgive it.
    as_text: str  # For fct_field_values, and the same in every engine and time zone.


_TYPES = {
    "number": _Type(
        "double", "-?[0-9]+([.][0-9]+)?([eE][-+]?[0-9]{1,2})?", "regexp_replace(cast({} as text), '[.]0$', '')"
    ),
    "date": _Type("date", _DAY, "cast({} as text)"),
    "datetime": _Type("timestamptz", f"{_DAY}T{_TIME}", "cast({} at time zone 'UTC' as text) || 'Z'"),
}


def with_extra_fields(queries: Mapping[str, str], columns: Mapping[str, str]) -> dict[str, str]:
    """`columns` gives each one's type. One whose name a relation already uses gets the prefix `extra_`."""
    if not columns:
        return {**queries, "param_extra_fields": _listing({}, {})}
    taken = {name for carrier in _CARRIERS for name in _columns_of(queries[carrier])}
    names = {column: _free_name(column, taken, columns) for column in columns}

    def selected(mark: re.Match[str]) -> str:
        """`extracted` is jira_issues, where a column still has its own name."""
        sources = names.keys() if mark[1] == "extracted" else names.values()
        pairs = zip(sources, names.values(), strict=True)
        return "".join(f", {mark[1]}.{identifier(source)} as {identifier(name)}" for source, name in pairs)

    filled = {name: _MARK.sub(selected, queries[name]) for name in _CARRIERS}
    filled["jira_issues"] = _with_types(queries["jira_issues"], columns)
    values = "".join(_current_value(column, kind) for column, kind in columns.items())
    filled["int_current_values"] = queries["int_current_values"].replace("/* extra_values */", values)
    return {**queries, **filled, "param_extra_fields": _listing(names, columns)}


def _with_types(query: str, columns: Mapping[str, str]) -> str:
    """Every column is named, since what stands in for `* replace` on PostgreSQL cannot change a type."""
    if _TYPES.keys().isdisjoint(columns.values()):
        return query
    header = "".join(itertools.takewhile(lambda line: line.startswith("--"), query.splitlines(keepends=True)))
    selected = [_typed(name, columns.get(name, "text")) for name in (*column_types("issues"), *columns)]
    return f"{header}select {', '.join(selected)} from (\n{query.removeprefix(header)}\n) as untyped"


def _typed(column: str, kind: str) -> str:
    name = identifier(column)
    if kind not in _TYPES:
        return name
    fits = f"regexp_matches(cast({name} as text), '^{_TYPES[kind].pattern}$')"
    return f"case when {fits} then try_cast({name} as {_TYPES[kind].sql}) end as {name}"


def _current_value(column: str, kind: str) -> str:
    as_text = _TYPES[kind].as_text if kind in _TYPES else "cast({} as text)"
    return f" when {literal(column)} then {as_text.format(f'issues.{identifier(column)}')}"


def _columns_of(query: str) -> list[str]:
    import sqlglot  # Slow to import, and most users have no extra fields.

    return cast(sqlglot.exp.Select, sqlglot.parse_one(query, "duckdb")).named_selects


def _free_name(column: str, taken: set[str], columns: Collection[str]) -> str:
    name = column
    while name.lower() in taken or (name != column and name in columns):
        name = f"extra_{name}"
    return name


def _listing(names: Mapping[str, str], types: Mapping[str, str]) -> str:
    rows = [(column, name, types[column]) for column, name in names.items()]
    return table("column_name text, fact_name text, field_type text", rows)
