"""Users' text, as it may stand in SQL."""

from __future__ import annotations


def literal(value: object) -> str:
    return "null" if value is None else "'{}'".format(str(value).replace("'", "''"))


def identifier(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))
