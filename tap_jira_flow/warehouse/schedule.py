"""Makes the models in DuckDB, several at a time. Scratch tables go into `memory`, and the rest into `draft`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse import previous
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.text import literal


def create_all(database: DuckDBPyConnection, models: Sequence[Model], most_at_once: int) -> None:
    """Of the models that are ready, the first in `models` goes first."""
    needs = _needs(models)
    unmade = {model.name: model for model in models}
    running: dict[str, Future[None]] = {}
    scratch = {model.name for model in models if model.materialized == "scratch"}
    with ThreadPoolExecutor(most_at_once) as pool:
        while unmade:
            ready = [name for name in unmade if name not in running and unmade.keys().isdisjoint(needs[name])]
            for name in ready[: most_at_once - len(running)]:
                running[name] = pool.submit(_create, database.cursor(), unmade[name])
            wait(running.values(), return_when=FIRST_COMPLETED)
            for name in [name for name, future in running.items() if future.done()]:
                running.pop(name).result()
                del unmade[name]
            for name in scratch.difference(unmade, *(model.references for model in unmade.values())):
                database.execute(f"drop table memory.main.{name}")  # Its last reader is done.
                scratch.remove(name)


def refuse_if_failed(database: DuckDBPyConnection, model: Model) -> None:
    if model.severity == "error":
        messages = database.execute(f"select message from {model.name} order by message").fetchall()
        if messages:
            raise SettingError("\n".join(message for (message,) in messages))


def _needs(models: Sequence[Model]) -> dict[str, set[str]]:
    """Each error check also waits for the one before, so that a refusal always names the first cause."""
    names = {model.name for model in models}
    needs = {model.name: model.references & names for model in models}
    error_checks = [model.name for model in models if model.severity == "error"]
    for earlier, later in itertools.pairwise(error_checks):
        needs[later].add(earlier)
    return needs


def _create(cursor: DuckDBPyConnection, model: Model) -> None:
    with cursor:
        cursor.execute("set search_path = 'memory.main,draft.main'")
        if model.materialized == "scratch":
            cursor.execute(f"create table memory.main.{model.name} as {model.query}")
        else:
            relation = f"{model.materialized} draft.main.{model.name}"
            cursor.execute(f"create {relation} as {model.query}")
            cursor.execute(f"comment on {relation} is {literal(previous.mark(model.name))}")
        refuse_if_failed(cursor, model)
