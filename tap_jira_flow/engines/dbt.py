"""The same SQL files, as a dbt project for PostgreSQL."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from importlib import resources
from pathlib import Path
from typing import Any

from sqlglot import exp

from tap_jira_flow.engines import postgres
from tap_jira_flow.engines.dbt_writing import as_text, as_yaml, explained, is_marked, write_files
from tap_jira_flow.engines.descriptions import public_descriptions
from tap_jira_flow.engines.plan import Plan, stays_a_view
from tap_jira_flow.engines.translation import translated
from tap_jira_flow.store.streams import STREAMS
from tap_jira_flow.warehouse.descriptions import is_public, relation_description
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import literal

_MODELS = "models/jira_flow"
_MACROS = "macros/jira_flow"
_TEST_SEVERITIES = {"error": "error", "warning": "warn"}

Descriptions = Mapping[str, Mapping[str, str | None]]


def write_project(plan: Plan, schema: str, folder: Path) -> None:
    """Replaces the files that it wrote before, and no others. So `folder` may be a project of the user's."""
    files = dict(_files(plan, schema))
    write_files(folder, files)
    with explained(folder):
        ours = {path for own in (_MODELS, _MACROS) for path in (folder / own).rglob("*") if is_marked(path)}
        for path in ours - {folder / name for name in files}:
            path.unlink()
        if not os.path.lexists(folder / "dbt_project.yml"):
            for name in "profiles.yml", "dbt_project.yml":
                if not os.path.lexists(folder / name):
                    (folder / name).write_text(_shipped(name), "utf-8")


def _shipped(name: str) -> str:
    return resources.files("tap_jira_flow.engines").joinpath(f"dbt_files/{name}").read_text("utf-8")


def _files(plan: Plan, schema: str) -> Iterator[tuple[str, str]]:
    descriptions = public_descriptions(plan)
    yield f"{_MACROS}/macros.sql", _shipped("macros.sql") + _settings_macro()
    yield f"{_MODELS}/_sources.yml", as_yaml({"sources": _sources(postgres.schema_name(schema), descriptions)})
    yield f"{_MODELS}/_models.yml", as_yaml({"models": [_properties(model, descriptions) for model in plan.models]})
    for stream in STREAMS:
        yield f"{_MODELS}/src/src_{stream}.sql", _source_model(plan, stream)
    names = {model.name for model in plan.models} | {f"src_{stream}" for stream in STREAMS}
    earlier_checks: list[str] = []
    for model in plan.models:
        layer = model.name.partition("_")[0]
        yield f"{_MODELS}/{layer}/{model.name}.sql", _model(model, names, earlier_checks)
        if model.severity == "error":
            earlier_checks.append(model.name)


def _settings_macro() -> str:
    settings = "".join(f"    set local {name} = {literal(value)};\n" for name, value in postgres.SETTINGS.items())
    return f"\n{{% macro jira_flow_settings() %}}\n{settings}{{% endmacro %}}\n"


def _config(*, is_view: bool = False, severity: str | None = None) -> str:
    if is_view:
        return "{{ config(materialized='view') }}\n"
    afterwards = f"{{{{ jira_flow_print('{severity}') }}}}" if severity else "analyze {{ this }}"
    return (
        f'{{{{ config(materialized="table", pre_hook="{{{{ jira_flow_settings() }}}}", post_hook="{afterwards}") }}}}\n'
    )


def _source_model(plan: Plan, stream: str) -> str:
    sources = f"[source('jira', '{stream}'), source('jira_backfill', '{stream}')]"
    declared = json.dumps(plan.source_columns(stream), indent=4, ensure_ascii=False)
    return f"{_config()}{{{{ jira_flow_stream({sources}, {declared}) }}}}\n"


def _model(model: Model, names: Collection[str], earlier_checks: list[str]) -> str:
    """dbt skips what depends on a model whose test has failed. So a refusal stops it where it stops the transform."""
    awaited = earlier_checks if model.severity or is_public(model.name) else []
    config = _config(is_view=stays_a_view(model.name), severity=model.severity)
    dependencies = "".join(f"-- depends_on: {{{{ ref('{check}') }}}}\n" for check in awaited)
    return f"{config}{dependencies}\n{translated(model, 'postgres', partial(_put_into_jinja, names))}\n"


def _put_into_jinja(names: Collection[str], tree: exp.Expr) -> None:
    for text in tree.find_all(exp.Literal):
        text.set("this", as_text(text.this))
    for table in list(tree.find_all(exp.Table)):
        if table.name in names:
            table.set("this", exp.var(f"{{{{ ref('{table.name}') }}}}"))


def _sources(schema: str, descriptions: Descriptions) -> list[dict[str, Any]]:
    tables = [{"name": stream, **_columns(descriptions.get(f"jira_{stream}", {}))} for stream in STREAMS]
    return [
        {"name": "jira", "schema": as_text(schema), "description": "What tap-jira-flow extracts.", "tables": tables},
        {
            "name": "jira_backfill",
            "schema": as_text(f"{schema}_backfill"),
            "description": "The same streams, from backfills. It may be absent.",
            "tables": [{"name": stream} for stream in STREAMS],
        },
    ]


def _properties(model: Model, descriptions: Descriptions) -> dict[str, Any]:
    description = as_text(relation_description(model)) or "Written from the settings and checks of jira-flow."
    properties = {"name": model.name, "description": description, **_columns(descriptions.get(model.name, {}))}
    if model.severity in _TEST_SEVERITIES:
        test = {"name": f"{model.name}_finds_nothing", "config": {"severity": _TEST_SEVERITIES[model.severity]}}
        properties["data_tests"] = [{"jira_flow_finds_nothing": test}]
    return properties


def _columns(described: Mapping[str, str | None]) -> dict[str, Any]:
    columns = [{"name": name, "description": text or ""} for name, text in described.items()]
    return {"columns": columns} if columns else {}
