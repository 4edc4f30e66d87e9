"""What each relation and public column means. The words are in the SQL files' headers and in the folder columns."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from importlib import resources

import yaml

from tap_jira_flow.warehouse.models import Model

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # The first is several times quicker.


def is_public(relation: str) -> bool:
    return relation.startswith(("jira_", "fct_", "flow_"))


def relation_description(model: Model) -> str:
    header = re.match(r"(?:--.*\n)*", model.query)
    lines = re.findall(r"^-- (?!materialized:|severity:)(.*)", header[0] if header else "", re.MULTILINE)
    return " ".join(lines)


def column_descriptions(relation: str, columns: Iterable[str], extra_columns: Iterable[str]) -> dict[str, str | None]:
    """In the order of `columns`. None stands for a description that nobody has written."""
    extras = {_stem(name) for name in extra_columns}
    known = _written()["anywhere"] | _written().get(relation, {})
    return {
        column: known.get(column, "One of the tap's extra_fields." if _stem(column) in extras else None)
        for column in columns
    }


def _stem(column: str) -> str:
    """An extra field gets this prefix until its name is free."""
    return re.sub(r"^(extra_)+", "", column)


@cache
def _written() -> dict[str, dict[str, str]]:
    files = resources.files("tap_jira_flow.warehouse").joinpath("columns").iterdir()
    return {name: own for file in files for name, own in yaml.load(file.read_text("utf-8"), _LOADER).items()}
