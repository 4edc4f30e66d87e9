"""Users' text, as it may stand in SQL."""

from __future__ import annotations

from collections.abc import Sequence


def literal(value: object) -> str:
    return "null" if value is None else "'{}'".format(str(value).replace("'", "''"))


def identifier(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def table(columns: str, rows: Sequence[tuple[object, ...]]) -> str:
    """`columns` is written as in `create table`."""
    types = dict(column.split() for column in columns.split(","))
    casts = ", ".join(f"cast({name} as {kind}) as {name}" for name, kind in types.items())
    blank = (None,) * len(types)  # A `values` list cannot be empty.
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows or [blank])
    query = f"select {casts} from (values {values}) as given ({', '.join(types)})"
    return query if rows else f"{query} where false"


def brief(error: Exception) -> str:
    """An engine's error, without the query that it quotes."""
    return str(error).partition("\n")[0][:400]
