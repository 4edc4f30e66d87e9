"""Reads the facts once for the whole report, and then cuts out each page's own.

Each file of sql/site becomes a table `report_NAME`, in the order of their names. Of those with an `issue` column a page
gets its own issues' rows, as the view `page_NAME`. The files of sql/page choose its rows of the others.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tap_jira_flow.bundled import bundled
from tap_jira_flow.report.answers import answers_table
from tap_jira_flow.report.conclusions import stage_conclusions
from tap_jira_flow.warehouse.text import identifier
from tap_jira_flow.warehouse.verdict import messages, rows

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

_SQL = Path(__file__).with_name("sql")
_CLOCK = bundled("transform") / "issues" / "int_business_days.sql"
_LONGEST_MEAN_VALUE = 200  # An extra field with longer values is prose, by which nobody filters.
_INSTANTS = ("synced_at", "window_start", "window_end", "covered_from", "covered_to")


class Facts:
    def __init__(self, database: DuckDBPyConnection, *, is_whole_site: bool) -> None:
        self._database = database
        self._extra_fields = _extra_fields(database)
        self._issue_tables: list[str] = []
        database.execute("set variable is_whole_site = ?", [is_whole_site])
        database.execute(_query("setup"))
        database.execute(f"create temporary table report_numbering as {_query('numbering')}")
        database.register("report_answers", answers_table(database))
        for path in sorted(_SQL.glob("site/*.sql")):
            self._stage(path.stem)
        stage_conclusions(database)
        numbers = database.execute("select page, min(issue), max(issue) from report_numbering group by page").fetchall()
        self._issues_of_page = {page: (first, last) for page, first, last in numbers}

    def turn_to(self, page: int) -> None:
        """`tables` and `context` then answer for this page."""
        first, last = self._issues_of_page.get(page, (0, -1))  # A site may have no issues.
        self._database.execute("set variable page = ?", [page])
        for name in self._issue_tables:
            self._database.execute(
                f"""create or replace temporary view page_{name} as
                select * replace (issue - {first} as issue) from report_{name} where issue between {first} and {last}"""
            )
        visited = "select distinct status from page_visits"
        self._database.execute(f"create or replace temporary table page_statuses as {visited}")

    def tables(self) -> dict[str, pa.Table]:
        queries = {name: f"from page_{name}" for name in self._issue_tables}
        queries |= {path.stem: path.read_text("utf-8") for path in sorted(_SQL.glob("page/*.sql"))}
        return {name: self._database.sql(query).to_arrow_table() for name, query in queries.items()}

    def context(self) -> dict[str, Any]:
        extra_fields = [{"name": name, "column": f"extra{at}"} for at, name in enumerate(self._extra_fields)]
        return {"definitions": rows(self._database, _query("definitions")), "extraFields": extra_fields}

    def projects(self) -> list[dict[str, Any]]:
        return rows(self._database, _query("projects"))

    def _stage(self, name: str) -> None:
        extra_columns = "".join(
            f", cast(issues.{identifier(field)} as text) as extra{at}" for at, field in enumerate(self._extra_fields)
        )
        query = _query(f"site/{name}")
        query = query.replace("/* extra_fields */", extra_columns)
        query = query.replace("/* int_business_days */", _CLOCK.read_text("utf-8"))
        self._database.execute(f"create temporary table report_{name} as {query}")
        if "issue" in self._database.sql(f"from report_{name}").columns:
            self._issue_tables.append(name)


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


def _query(name: str) -> str:
    return (_SQL / f"{name}.sql").read_text("utf-8")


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
