"""Makes the models in DuckDB, several at a time. Scratch tables go into `memory`, and the rest into `draft`."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import FailedCheckError
from tap_jira_flow.warehouse import previous
from tap_jira_flow.warehouse.descriptions import relation_description
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.verdict import rows


def create_all(database: DuckDBPyConnection, models: Sequence[Model], most_at_once: int) -> None:
    """Of the models that are ready, the first in `models` goes first."""
    order = _order(models)
    unmade = {model.name: model for model in models}
    scratch = {model.name: model for model in models if model.materialized == "scratch"}
    places = {name: place for place, name in enumerate(unmade)}
    ready: list[str] = []
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(most_at_once) as pool:
        while order.is_active():
            ready = sorted([*ready, *order.get_ready()], key=places.__getitem__)
            while ready and len(running) < most_at_once:
                name = ready.pop(0)
                running[pool.submit(_create, database.cursor(), unmade[name])] = name
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                name = running.pop(future)
                order.done(name)
                del unmade[name]
            _drop_unread(database, scratch, unmade.values())


def _drop_unread(database: DuckDBPyConnection, scratch: dict[str, Model], unmade: Collection[Model]) -> None:
    """A view goes on reading its tables for as long as it stands."""
    needed = {model.name for model in unmade}.union(*(model.references for model in unmade))
    for name, model in reversed(list(scratch.items())):
        if name not in needed:
            database.execute(f"drop {model.scratch_kind} memory.main.{name}")
            del scratch[name]
        elif model.scratch_kind == "view":
            needed |= model.references


def refuse_if_failed(database: DuckDBPyConnection, model: Model) -> None:
    if model.severity == "error":
        found = rows(database, f"from {model.name} order by message")
        if found:
            raise FailedCheckError(model.name, found)


def _order(models: Sequence[Model]) -> TopologicalSorter[str]:
    """Each error check also waits for the one before, so that a refusal always names the first cause."""
    names = {model.name for model in models}
    order = TopologicalSorter({model.name: model.references & names for model in models})
    error_checks = [model.name for model in models if model.severity == "error"]
    for earlier, later in itertools.pairwise(error_checks):
        order.add(later, earlier)
    order.prepare()
    return order


def _create(cursor: DuckDBPyConnection, model: Model) -> None:
    with cursor:
        cursor.execute("set search_path = 'memory.main,draft.main'")
        if model.materialized == "scratch":
            cursor.execute(f"create {model.scratch_kind} memory.main.{model.name} as {model.query}")
        else:
            relation = f"{model.materialized} draft.main.{model.name}"
            cursor.execute(f"create {relation} as {model.query}")
            comment = f"{relation_description(model)}\n{previous.mark(model.name)}".lstrip()
            cursor.execute(f"comment on {relation} is {literal(comment)}")
        refuse_if_failed(cursor, model)
