"""Every relation of the transform as DuckDB SQL, in the order that their references give."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

from tap_jira_flow.bundled import bundled
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse.parameters import parameters

_MATERIALIZED_BY_FOLDER = {"marts": "view", "checks": "scratch"}
_COMMENT_OR_TEXT = re.compile(r"--[^\n]*|'[^']*'")


@dataclass(frozen=True)
class Model:
    """A file's header may set `materialized`, and a check's sets `severity`.

    `materialized` is `table`, `view`, or `scratch` for a table that is dropped at the end. A check returns a `message`
    for each thing wrong. Its `severity` is `error`, which stops the transform, `warning` or `note`.
    """

    name: str
    query: str
    materialized: str = "table"
    severity: str | None = None

    @property
    def references(self) -> set[str]:
        code = _COMMENT_OR_TEXT.sub("", self.query)
        return set(re.findall(r"\b(?:from|join)\s+(\w+)", code))


def models(definitions: Definitions) -> list[Model]:
    given = [Model(name, query) for name, query in parameters(definitions).items()]
    written = [_read(path) for path in sorted(bundled("transform").glob("*/*.sql"))]
    by_name = {model.name: model for model in [*given, *written, _messages(written)]}
    return [by_name[name] for name in _in_order(by_name)]


def _read(path: Path) -> Model:
    query = path.read_text("utf-8")
    header = dict(re.findall(r"^-- (materialized|severity): (\w+)$", query, re.MULTILINE))
    materialized = header.get("materialized") or _MATERIALIZED_BY_FOLDER.get(path.parent.name, "table")
    return Model(path.stem, query, materialized, header.get("severity"))


def _messages(written: list[Model]) -> Model:
    selects = [
        f"select '{check.severity}' as severity, '{check.name}' as check_name, message from {check.name}"
        for check in written
        if check.severity in {"warning", "note"}
    ]
    return Model("int_messages", "\nunion all\n".join(selects))


def _in_order(by_name: Mapping[str, Model]) -> list[str]:
    """Each error check comes as early as it can, so that a refusal is quick and names the first cause."""
    graph = {name: sorted(model.references & by_name.keys()) for name, model in by_name.items()}
    order = list(TopologicalSorter(graph).static_order())
    needs: dict[str, set[str]] = {}
    for name in order:
        needs[name] = {name}.union(*(needs[reference] for reference in graph[name]))
    errors = [name for name in graph if by_name[name].severity == "error"]
    errors.sort(key=lambda name: len(needs[name]))
    urgent = [name for check in errors for name in order if name in needs[check]]
    return list(dict.fromkeys([*urgent, *order]))
