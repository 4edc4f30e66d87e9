"""The PostgreSQL script. It builds in temporary tables, and refills the public ones if every check has passed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from importlib import resources

from tap_jira_flow.engines.plan import Plan, stays_a_view
from tap_jira_flow.engines.translation import translated
from tap_jira_flow.store.streams import STREAMS
from tap_jira_flow.warehouse.descriptions import is_public
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import identifier, literal

# What the translated SQL takes for granted, whatever the server's own settings are.
SETTINGS = {
    "timezone": "UTC",
    "datestyle": "ISO, YMD",
    "standard_conforming_strings": "on",
    "extra_float_digits": "1",
    "jit": "off",  # Compiling takes longer than it saves.
    "enable_nestloop": "off",  # One wrong guess at a step's rows would make its join quadratic.
    "work_mem": "64MB",
}


def statements(plan: Plan, schema: str, into: str | None) -> Iterator[str]:
    yield "begin isolation level read committed"
    yield "savepoint sound"
    for name, value in (SETTINGS | {"client_encoding": "UTF8", "client_min_messages": "warning"}).items():
        yield f"set local {name} = {literal(value)}"
    yield from _routines()
    yield _call("begin_build", schema_name(schema), into and schema_name(into))
    for stream in reversed(STREAMS):  # Runs and receipts first, in case a load is under way.
        columns = plan.source_columns(stream).items()
        yield _call("read_stream", stream, ", ".join(f"{identifier(name)} {collated(kind)}" for name, kind in columns))
    for model in plan.models:
        yield from _built(model)
    public = [model.name for model in plan.models if is_public(model.name)]
    for name in public:
        yield _call("publish", name)
    yield _call("drop_outdated", _array(public))
    yield _call("print_messages")
    yield from _failing_the_client_after_an_error()
    yield "commit"


def _failing_the_client_after_an_error() -> Iterator[str]:
    """Without ON_ERROR_STOP, psql goes on after an error and exits 0, unless it loses its connection."""
    yield "set local jira_flow.is_built = 'yes'"
    yield "savepoint sound"  # After an error this one is ignored, so the rollback goes to the first.
    yield "rollback to savepoint sound"
    yield """do $$ begin
    if current_setting('jira_flow.is_built', true) is distinct from 'yes' then
        raise warning 'Nothing was built, because of the first error above.';
        perform pg_terminate_backend(pg_backend_pid());
    end if;
end $$"""


def _built(model: Model) -> Iterator[str]:
    query = translated(model, "postgres")
    if stays_a_view(model.name):
        yield f"create temporary view {model.name} as\n{query}"  # It is dropped with the tables that it reads.
    else:
        yield f"create temporary table {model.name} on commit drop as\n{query}"
        yield _call("refuse", model.name) if model.severity == "error" else f"analyze {model.name}"


def schema_name(typed: str) -> str:
    """As PostgreSQL reads a name: in lower case, unless it is quoted or would have to be."""
    return typed.lower() if re.fullmatch(r"\w+", typed, re.ASCII) else typed.strip('"')


def collated(kind: str) -> str:
    return 'text collate "C"' if kind == "text" else kind


def _routines() -> list[str]:
    text = resources.files("tap_jira_flow.engines").joinpath("postgres.sql").read_text("utf-8")
    return text.rstrip(";\n").split(";\n\n")


def _array(names: Iterable[str]) -> str:
    return "{" + ",".join(sorted(names)) + "}"


def _call(routine: str, *arguments: str | None) -> str:
    return f"call pg_temp.{routine}({', '.join(map(literal, arguments))})"
