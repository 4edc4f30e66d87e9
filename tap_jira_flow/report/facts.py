"""Reads the facts once for the whole report, two tables at a time, and packs each page's share of them.

Each file of sql/page is a table that a page gets. Its rows are in the order of the column `page`, or are for all pages.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from tap_jira_flow.bundled import bundled
from tap_jira_flow.report.columns import Packed, pack
from tap_jira_flow.report.scratch import SQL, Scratch, sql
from tap_jira_flow.warehouse.text import identifier
from tap_jira_flow.warehouse.verdict import messages, rows

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CLOCK = bundled("transform") / "issues" / "int_business_days.sql"
_LONGEST_MEAN_VALUE = 200  # An extra field with longer values is prose, by which nobody filters.
_INSTANTS = ("synced_at", "window_start", "window_end", "covered_from", "covered_to")
_SLOWEST = ("visits", "outlooks", "issues", "sprint_spans", "exits")  # They go first, so that none runs on alone.
_TABLES_AT_ONCE = 2  # While one is packed, the other is read. More would only compete for memory.
_ROWS_AT_ONCE = 100_000


class Facts:
    def __init__(self, database: DuckDBPyConnection, scratch: Scratch, page_count: int) -> None:
        self._scratch = scratch
        self._pages = range(page_count)
        self._extra_fields = _extra_fields(database)

    def tables(self) -> list[dict[str, Packed]]:
        """Each page's."""
        names = list(dict.fromkeys([*_SLOWEST, *sorted(path.stem for path in SQL.glob("page/*.sql"))]))
        with ThreadPoolExecutor(_TABLES_AT_ONCE) as pool:
            by_table = list(pool.map(self._packed, names))
        return [dict(zip(names, tables, strict=True)) for tables in zip(*by_table, strict=True)]

    def contexts(self) -> list[dict[str, Any]]:
        """Each page's."""
        extra_fields = [{"name": name, "column": f"extra{at}"} for at, name in enumerate(self._extra_fields)]
        definitions = defaultdict(list)
        for row in self._rows("definitions"):
            definitions[row.pop("page")].append(row)
        return [{"definitions": definitions[page], "extraFields": extra_fields} for page in self._pages]

    def projects(self) -> list[dict[str, Any]]:
        return self._rows("projects")

    def _rows(self, name: str) -> list[dict[str, Any]]:
        query = sql(name)
        with self._scratch.cursor_for(query) as cursor:
            return rows(cursor, query)

    def _packed(self, name: str) -> list[Packed]:
        extra_columns = "".join(
            f", cast(issues.{identifier(field)} as text) as extra{at}" for at, field in enumerate(self._extra_fields)
        )
        query = sql(f"page/{name}")
        query = query.replace("/* extra_fields */", extra_columns)
        query = query.replace("/* int_business_days */", _CLOCK.read_text("utf-8"))
        with self._scratch.cursor_for(query) as cursor:
            return _packed_by_page(cursor.sql(query).to_arrow_reader(_ROWS_AT_ONCE), self._pages)


def _packed_by_page(reader: pa.RecordBatchReader, pages: range) -> list[Packed]:
    """A page's rows are packed as soon as they have come, so a large site's table never lies in memory whole."""
    if "page" not in reader.schema.names:
        return [pack(reader.read_all())] * len(pages)
    packed = dict.fromkeys(pages, pack(reader.schema.empty_table().drop_columns("page")))
    for page, pieces in groupby(_pieces(reader), itemgetter(0)):
        packed[page] = pack(pa.Table.from_batches([piece for _, piece in pieces]))
    return list(packed.values())


def _pieces(reader: pa.RecordBatchReader) -> Iterator[tuple[int, pa.RecordBatch]]:
    """The batches, cut wherever the page changes."""
    for batch in reader:
        rest = batch.drop_columns("page")
        for run in batch["page"].value_counts().to_pylist():
            yield run["values"], rest.slice(0, run["counts"])
            rest = rest.slice(run["counts"])


def sync_of(database: DuckDBPyConnection) -> dict[str, Any]:
    instants = ", ".join(f"epoch_ms({name}) as {name}" for name in _INSTANTS)
    (sync,) = rows(database, f"select {instants}, timezone, (select site from flow_sync) as site from int_window")
    is_link = (sync["site"] or "").startswith(("https://", "http://"))
    return sync | {"site": sync["site"] if is_link else None}


def messages_for(database: DuckDBPyConnection, *, is_whole_site: bool) -> dict[str, list[str]]:
    """The transform's messages name any project, so a page for part of the site only says that there are warnings."""
    warnings = messages(database, "warning")
    if is_whole_site:
        return {"warnings": warnings, "notes": messages(database, "note")}
    notice = (
        "The transform warned about this site's data, which may affect these figures. The words may name other"
        " projects, so they are only in the whole site's report and in flow_messages."
    )
    return {"warnings": [notice] if warnings else [], "notes": []}


def _extra_fields(database: DuckDBPyConnection) -> list[str]:
    names = [name for (name,) in database.execute("select fact_name from param_extra_fields order by 1").fetchall()]
    return [name for name in names if _is_fit_to_filter_by(database, name)]


def _is_fit_to_filter_by(database: DuckDBPyConnection, column: str) -> bool:
    """Prose is not, and nor is a field whose values are mostly JSON objects."""
    query = f"""
        select coalesce(avg(length(value)), 0), coalesce(avg(regexp_matches(value, '^\\[?[{{]"')::int), 0)
        from (select cast({identifier(column)} as text) as value from fct_issues)
    """
    ((mean_length, share_of_objects),) = database.execute(query).fetchall()
    return bool(mean_length <= _LONGEST_MEAN_VALUE and share_of_objects <= 0.5)
