"""Every relation of the transform as DuckDB SQL, in the order that their references give."""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path

from tap_jira_flow.bundled import bundled
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.store.files import some_names
from tap_jira_flow.warehouse.extra_fields import with_extra_fields
from tap_jira_flow.warehouse.parameters import parameters
from tap_jira_flow.warehouse.text import table

_MATERIALIZED_BY_FOLDER = {"marts": "view", "checks": "scratch"}
_COMMENT_OR_TEXT = re.compile(r"""--[^\n]*|'[^']*'|"[^"]*\"""")


@dataclass(frozen=True)
class Model:
    """A file's header may set `materialized`, and a check's sets `severity`.

    `materialized` is `table`, `view`, or `scratch` for a table that is dropped at the end. A `scratch view` is
    dropped too, and is quicker to read again than to store. A check returns a `message` for each thing wrong. Its
    `severity` is `error`, which stops the transform, `warning` or `note`.
    """

    name: str
    query: str
    materialized: str = "table"
    severity: str | None = None
    scratch_kind: str = "table"

    @cached_property
    def references(self) -> set[str]:
        code = _COMMENT_OR_TEXT.sub("", self.query)
        return set(re.findall(r"\b(?:from|join)\s+(\w+)", code))


def models(
    definitions: Definitions, extra_columns: Mapping[str, str] | None = None, damaged_files: Sequence[str] = ()
) -> list[Model]:
    """What is kept, the checks, and all that they stand on. So a step that only compaction reads is not among them."""
    paths = _sql_files()
    queries = with_extra_fields({path.stem: path.read_text("utf-8") for path in paths}, extra_columns or {})
    written = [_model(path, queries[path.stem]) for path in paths]
    settings = parameters(definitions) | {"param_extra_fields": queries["param_extra_fields"]}
    given = [Model(name, query) for name, query in settings.items()]
    ordered = _in_order([*given, _damaged(damaged_files), *written, _messages(written)])
    wanted = [model.name for model in ordered if model.materialized != "scratch" or model.severity]
    return needed_for(wanted, ordered)


def staging_models() -> list[Model]:
    """The staging models, and the checks that read nothing else. No definition bears on them."""
    paths = _sql_files()
    written = [_model(path, path.read_text("utf-8")) for path in paths]
    staging = {path.stem for path in paths if path.parent.name in {"ledger", "jira"}}
    others = {model.name for model in written} - staging

    def reads_only_staging(model: Model) -> bool:
        return not any(name in others or name.startswith("param_") for name in model.references)

    checks = [model for model in written if model.severity and reads_only_staging(model)]
    return _in_order([*(model for model in written if model.name in staging), *checks])


def needed_for(wanted: Collection[str], ordered: Sequence[Model]) -> list[Model]:
    """The wanted models and all that they stand on, in order."""
    needed = set(wanted)
    for model in reversed(ordered):
        if model.name in needed:
            needed |= model.references
    return [model for model in ordered if model.name in needed]


def _sql_files() -> list[Path]:
    return sorted(bundled("transform").glob("*/*.sql"))


def _model(path: Path, query: str) -> Model:
    header = dict(re.findall(r"^-- (materialized|severity): ([\w ]+)$", query, re.MULTILINE))
    materialized = header.get("materialized") or _MATERIALIZED_BY_FOLDER.get(path.parent.name, "table")
    materialized, _, scratch_kind = materialized.partition(" ")
    return Model(path.stem, query, materialized, header.get("severity"), scratch_kind or "table")


def _damaged(names: Sequence[str]) -> Model:
    """One row that names the files, if there are any."""
    return Model("param_damaged_files", table("names text", [(some_names(names),)] if names else []), "scratch")


def _messages(written: list[Model]) -> Model:
    selects = [
        f"select '{check.severity}' as severity, '{check.name}' as check_name, message from {check.name}"
        for check in written
        if check.severity in {"warning", "note"}
    ]
    return Model("int_messages", "\nunion all\n".join(selects))


def _in_order(unordered: Sequence[Model]) -> list[Model]:
    """Each error check comes as early as it can, so that a refusal is quick and names the first cause."""
    by_name = {model.name: model for model in unordered}
    graph = {model.name: sorted(model.references & by_name.keys()) for model in unordered}
    ordered = [by_name[name] for name in TopologicalSorter(graph).static_order()]
    ways_to_checks = [needed_for([model.name], ordered) for model in ordered if model.severity == "error"]
    with_repeats = itertools.chain(*sorted(ways_to_checks, key=len), ordered)
    return list(dict.fromkeys(with_repeats))
