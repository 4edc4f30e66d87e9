"""What each relation and public column means. The words are in the SQL files' headers and in warehouse/columns."""

from __future__ import annotations

import re
from importlib import resources

import duckdb
import yaml

from tap_jira_flow.engines.plan import Plan, is_public
from tap_jira_flow.store.streams import STREAMS
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import identifier


def relation_description(model: Model) -> str:
    header = re.match(r"(?:--.*\n)*", model.query)
    lines = re.findall(r"^-- (?!materialized:|severity:)(.*)", header[0] if header else "", re.MULTILINE)
    return " ".join(lines)


def column_descriptions(plan: Plan) -> dict[str, dict[str, str | None]]:
    """For each public relation, its columns in order. None stands for a description that nobody has written."""
    files = resources.files("tap_jira_flow.warehouse").joinpath("columns").iterdir()
    written = {name: own for file in files for name, own in yaml.safe_load(file.read_text("utf-8")).items()}
    extra_names = [prefix + name for name in plan.extra_columns for prefix in ("", "extra_")]
    common = dict.fromkeys(extra_names, "One of the tap's extra_fields.") | written["anywhere"]
    described = {}
    for relation, columns in _public_columns(plan).items():
        known = common | written.get(relation, {})
        described[relation] = {column: known.get(column) for column in columns}
    return described


def _public_columns(plan: Plan) -> dict[str, list[str]]:
    """DuckDB tells, from a build with no rows."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        for stream in STREAMS:
            columns = ", ".join(f"{identifier(name)} {kind}" for name, kind in plan.source_types(stream).items())
            database.execute(f"create table src_{stream} ({columns})")
        for model in plan.models:
            database.execute(f"create table {model.name} as from (\n{model.query}\n) limit 0")
        return {model.name: database.table(model.name).columns for model in plan.models if is_public(model.name)}
