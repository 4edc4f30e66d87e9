"""A database in memory beside the flow database, with the tables that several of the report's queries read.

A query names such a table `report_NAME`. The first thread to need it makes it, from sql/shared/NAME.sql or in Python.
"""

from __future__ import annotations

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tap_jira_flow.report.answers import answers_table, conclusions_table
from tap_jira_flow.warehouse.text import identifier, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SQL = Path(__file__).with_name("sql")
_NAME = "the_reports_scratch"
# The tables of sentences, each with the shared table that it reads.
_WORDED = {"answers": ("", answers_table), "conclusions": ("report_forecast_tests", conclusions_table)}


class Scratch:
    def __init__(self, database: DuckDBPyConnection) -> None:
        """From here on, what `database` creates goes into memory."""
        ((flow,),) = database.execute("select current_database()").fetchall()
        names = [*_WORDED, *(path.stem for path in SQL.glob("shared/*.sql"))]
        self._database = database
        self._search = f"set search_path = {literal(f'{_NAME}.main,{identifier(flow)}.main')}"
        self._locks = {name: threading.Lock() for name in names}
        self._made: set[str] = set()
        database.execute(f"attach or replace ':memory:' as {_NAME} (read_write); {self._search}")
        database.execute(sql("setup"))

    @contextmanager
    def cursor_for(self, query: str) -> Iterator[DuckDBPyConnection]:
        """A cursor for this thread, once the tables that `query` reads are there."""
        for name in re.findall(r"\breport_(\w+)", query):
            if name in self._locks:
                self._make_once(name)
        with self._database.cursor() as cursor:
            cursor.execute(f"{self._search}; set enable_progress_bar = false")
            yield cursor

    def _make_once(self, name: str) -> None:
        with self._locks[name]:
            if name not in self._made:
                self._make(name)
                self._made.add(name)

    def _make(self, name: str) -> None:
        if name in _WORDED:
            source, words = _WORDED[name]
            with self.cursor_for(source) as cursor:
                cursor.from_arrow(words(cursor)).create(f"report_{name}")
        else:
            query = sql(f"shared/{name}")
            with self.cursor_for(query) as cursor:
                cursor.execute(f"create table report_{name} as {query}")


def sql(name: str) -> str:
    return (SQL / f"{name}.sql").read_text("utf-8")
