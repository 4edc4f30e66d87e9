"""Makes the models in DuckDB, several at a time. Scratch tables go into `memory`, and the rest into `draft`."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from graphlib import TopologicalSorter

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import FailedCheckError
from tap_jira_flow.warehouse import previous
from tap_jira_flow.warehouse.descriptions import relation_description
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.verdict import rows

_SEARCH_PATH = "set search_path = 'memory.main,draft.main'"


def create_all(database: DuckDBPyConnection, models: Sequence[Model], most_at_once: int) -> None:
    """Of the models that are ready, the first in `models` goes first or, with several at once, the most awaited."""
    order = _order(models)
    unmade = {model.name: model for model in models}
    scratch = {model.name: model for model in models if model.materialized == "scratch"}
    queue = _longest_paths_first(models) if most_at_once > 1 else models
    places = {model.name: place for place, model in enumerate(queue)}
    ready: list[str] = []
    running: dict[Future[None], tuple[str, DuckDBPyConnection]] = {}
    with ExitStack() as cursors, ThreadPoolExecutor(most_at_once) as pool:
        idle = [cursors.enter_context(database.cursor()).execute(_SEARCH_PATH) for _ in range(most_at_once)]
        while order.is_active():
            ready = sorted([*ready, *order.get_ready()], key=places.__getitem__)
            while ready and idle:
                name, cursor = ready.pop(0), idle.pop()
                running[pool.submit(_create, cursor, unmade[name])] = name, cursor
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                name, cursor = running.pop(future)
                idle.append(cursor)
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


def _longest_paths_first(models: Sequence[Model]) -> list[Model]:
    """So that no long chain is left to run alone at the end. Error checks stay first, so that a refusal is quick."""
    steps_after = Counter[str]()
    for model in reversed(models):
        for name in model.references:
            steps_after[name] = max(steps_after[name], steps_after[model.name] + 1)
    return sorted(models, key=lambda model: (model.severity != "error", -steps_after[model.name]))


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
    if model.materialized == "scratch":
        cursor.execute(f"create {model.scratch_kind} memory.main.{model.name} as {model.query}")
    else:
        relation = f"{model.materialized} draft.main.{model.name}"
        cursor.execute(f"create {relation} as {model.query}")
        comment = f"{relation_description(model)}\n{previous.mark(model.name)}".lstrip()
        cursor.execute(f"comment on {relation} is {literal(comment)}")
    refuse_if_failed(cursor, model)
