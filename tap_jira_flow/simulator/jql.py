"""Translates the JQL that extractors use into SQL over the site's index."""

from __future__ import annotations

import re
from datetime import datetime, timezone
from typing import Any

from tap_jira_flow.simulator.site import CATEGORY_IDS, Site

_VALUE = r""""(?:\\.|[^"\\])*"|'[^']*'|[\w-]+"""
_PIECE = re.compile(
    rf"\s*(?:(?P<glue>[()]|(?:and|or|not)\b)"
    rf"|(?P<field>\w+)\s*(?P<operator>[<>!]=|[<>=]|\b(?:not\s+)?in\b|\bis(?:\s+not)?\b)\s*"
    rf"(?P<values>{_VALUE}|\(\s*(?:{_VALUE})(?:\s*,\s*(?:{_VALUE}))*\s*\)))",
    re.IGNORECASE,
)
_SORTS = {"created": "created {0}", "updated": "updated {0}", "key": "project {0}, number {0}"}
_RESERVED = {"and", "or", "not", "in", "to", "on", "by"}


class JqlError(ValueError):
    pass


def translate(query: str, site: Site, *, strict: bool) -> tuple[str, tuple[Any, ...]]:
    """Where it is not strict, as in Cloud's search, an unknown field or project just matches nothing."""
    condition, *order = re.split(r"(?i)\border by\b", query, maxsplit=1)
    sql, values, at = [], list[Any](), 0
    while at < len(condition.rstrip()):
        if not (piece := _PIECE.match(condition, at)):
            raise JqlError(f"Error in the JQL Query: cannot read {condition[at : at + 20].strip()!r}.")
        at = piece.end()
        if piece["glue"]:
            sql.append(piece["glue"])
            continue
        typed = [_unquoted(value) for value in re.findall(_VALUE, piece["values"])]
        clause, more = _clause(piece["field"].lower(), piece["operator"].lower(), typed, site, strict=strict)
        sql.append(clause)
        values += more
    if not sql:
        raise JqlError("Unbounded JQL queries are not allowed here.")
    sorts = re.findall(r"(created|updated|key)\s*(asc|desc|)", "".join(order).lower())
    ordering = [_SORTS[field].format(direction) for field, direction in sorts]
    return f"{' '.join(sql)} order by {', '.join([*ordering, 'id desc'])}", tuple(values)


def _unquoted(value: str) -> str:
    if value.lower() in _RESERVED:
        raise JqlError(f"Error in the JQL Query: '{value}' is a reserved JQL word.")
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "\"'" else value


def _clause(field: str, operator: str, typed: list[str], site: Site, *, strict: bool) -> tuple[str, list[Any]]:
    values: list[Any] = typed
    field = field.removesuffix("date")
    if field == "key" and operator == ">":
        project, _, number = typed[0].rpartition("-")
        return "(project = ? and number > ?)", [project, int(number)]
    field = "resolved" if field == "resolution" and operator[0] in "<>" else field
    if field in {"resolution", "resolved"} and typed[0].lower() in {"empty", "null", "unresolved"}:
        return f"{field} is {'not' if 'not' in operator or operator == '!=' else ''} null", []
    if field in {"created", "updated", "resolved"}:
        values = [_instant(typed[0])]
    elif field == "statuscategory":
        field, values = (
            "category",
            [key for key, number in CATEGORY_IDS.items() if {key, str(number)} & {*map(str.lower, typed)}],
        )
    elif field == "id":
        values = [int(value) for value in typed]
        _require_all(field, [value for value in values if value not in site.issues], strict=strict)
    elif field == "project":
        keys = {id_: key for key, id_ in site.projects.items()}
        values = [keys.get(value, value.upper()) for value in typed]
        _require_all(field, [value for value in values if value not in site.projects], strict=strict)
    elif field not in {"issuetype", "priority", "resolution"}:
        if strict:
            raise JqlError(f"Field '{field}' does not exist or you do not have permission to view it.")
        return "false", []
    return f"{field} {operator} ({', '.join('?' * len(values))})", values


def _require_all(field: str, unknown: list[Any], *, strict: bool) -> None:
    if unknown and strict:
        raise JqlError(f"The value '{unknown[0]}' does not exist for the field '{field}'.")


def _instant(value: str) -> int:
    if value.isdigit():
        return int(value)
    return int(datetime.fromisoformat(value.replace("/", "-")).replace(tzinfo=timezone.utc).timestamp() * 1000)
