"""Writes a query's rows so that text stays text, and times are in the transform's zone."""

from __future__ import annotations

import codecs
import math
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any, BinaryIO

import duckdb

from tap_jira_flow.commands.export.relations import query_for
from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.store.folder import folder_and_name, replacing
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.text import identifier, literal

Database = duckdb.DuckDBPyConnection

_NUMBERS = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "FLOAT", "DOUBLE", "DECIMAL")
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
_MOST_SHEET_ROWS = 1_048_575
_MOST_CELL_CHARACTERS = 32_767
_ROWS_AT_A_TIME = 10_000


def export(database: Path, relation: str, output: str | None, format_name: str | None) -> int:
    """Gives the number of rows. Without `output`, CSV goes to standard output."""
    format_name = _format_of(output, format_name)
    if output and Path(output).resolve() == database.resolve():
        raise SettingError("--output is the database itself. Name another file.")
    with opened(str(database)) as connection:
        zone = _one_value(connection, "select timezone from flow_sync")
        connection.execute(f"set timezone = {literal(zone)}")
        query = query_for(connection, relation)
        if output is None:
            return _stream_csv(connection, query, sys.stdout.buffer)
        try:
            with _drafting(output) as draft:
                return _WRITERS[format_name](connection, query, draft)
        except (OSError, duckdb.IOException) as error:
            raise FlowError(f"Cannot write {output} (--output): {getattr(error, 'strerror', error)}.") from None


@contextmanager
def _drafting(output: str) -> Iterator[Path]:
    if "://" in output:
        folder, name = folder_and_name(output, "--output")
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch, name)
            folder.move_in(name, Path(scratch, name))
    else:
        with replacing(Path(output).resolve()) as draft:
            yield draft


def _format_of(output: str | None, given: str | None) -> str:
    if output is None:
        if given not in {None, "csv"}:
            raise SettingError(f"Name a file for {given}, with --output.")
        return "csv"
    format_name = given or Path(output).suffix.lower().lstrip(".")
    if format_name not in _WRITERS:
        raise SettingError(f"End --output in .csv, .xlsx or .parquet, or give --format. It is {output}.")
    return format_name


def _write_csv(database: Database, query: str, path: Path) -> int:
    """With a byte-order mark, without which Excel misreads all but ASCII."""
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        return _stream_csv(database, query, file)


def _stream_csv(database: Database, query: str, destination: BinaryIO) -> int:
    """DuckDB writes only whole files of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "rows.csv")
        count = _copy(database, _csv_query(database, query), path, "format csv, header")
        with path.open("rb") as rows:
            shutil.copyfileobj(rows, destination)
    return count


def _csv_query(database: Database, query: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe stands in front."""
    columns = []
    for name, kind in _columns(database, query):
        value = identifier(name)
        if not _is_plain(kind):
            value = f"regexp_replace(cast({value} as text), {literal(_FORMULA_START)}, '''\\1')"
        heading = f"'{name}" if re.match(_FORMULA_START, name) else name
        columns.append(f"{value} as {identifier(heading)}")
    return f"select {', '.join(columns)} from ({query})"


def _write_parquet(database: Database, query: str, path: Path) -> int:
    return _copy(database, query, path, "format parquet, compression zstd")


def _write_xlsx(database: Database, query: str, path: Path) -> int:
    import xlsxwriter  # Only this format needs it.

    count = int(_one_value(database, f"select count(*) from ({query})"))
    if count > _MOST_SHEET_ROWS:
        raise SettingError(f"{count:,} rows do not fit a sheet, which holds {_MOST_SHEET_ROWS:,}. Use CSV or Parquet.")
    columns = _columns(database, query)
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet()
        bold = workbook.add_format({"bold": True})
        for number, (name, kind) in enumerate(columns):
            sheet.write_string(0, number, name, bold)
            value_width = 17 if kind.startswith("TIMESTAMP") else 11
            sheet.set_column(number, number, max(len(name) + 3, value_width))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, count, len(columns) - 1)
        write_cell = _cell_writer(workbook, sheet)
        values = ", ".join(_sheet_value(name, kind) for name, kind in columns)
        for row_number, row in enumerate(_each_row(database, f"select {values} from ({query})"), 1):
            for column_number, value in enumerate(row):
                if value is not None:
                    write_cell(row_number, column_number, value)
    return count


def _each_row(database: Database, query: str) -> Iterator[tuple[Any, ...]]:
    result = database.execute(query)
    while batch := result.fetchmany(_ROWS_AT_A_TIME):
        yield from batch


def _sheet_value(name: str, kind: str) -> str:
    """A sheet knows no zones, so it gets the wall-clock time."""
    if kind.startswith("TIMESTAMP"):
        return f"cast({identifier(name)} as timestamp)"
    return identifier(name) if _is_plain(kind) else f"cast({identifier(name)} as text)"


def _cell_writer(workbook: Any, sheet: Any) -> Callable[[int, int, Any], None]:
    formats = {
        date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
    }

    def write(row: int, column: int, value: Any) -> None:
        if isinstance(value, str):
            if len(value) > _MOST_CELL_CHARACTERS:
                raise SettingError(f"A text in row {row:,} is longer than a cell can hold. Use CSV or Parquet.")
            if value.startswith("<r>") and value.endswith("</r>"):  # XlsxWriter would take it for its own markup.
                sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
            else:
                sheet.write_string(row, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, date):
            sheet.write_datetime(row, column, value, formats[type(value)])
        elif math.isfinite(value):
            sheet.write_number(row, column, value)

    return write


def _columns(database: Database, query: str) -> list[tuple[str, str]]:
    return [(name, kind) for name, kind, *_ in database.execute(f"describe {query}").fetchall()]


def _is_plain(kind: str) -> bool:
    """Whether it is a number, a truth value or a time, which can hold no one's text."""
    return kind.partition("(")[0] in {*_NUMBERS, "BOOLEAN", "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"}


def _copy(database: Database, query: str, path: Path, options: str) -> int:
    return int(_one_value(database, f"copy ({query}) to {literal(path)} ({options})"))


def _one_value(database: Database, statement: str) -> Any:
    return database.execute(statement).fetchall()[0][0]


_WRITERS = {"csv": _write_csv, "xlsx": _write_xlsx, "parquet": _write_parquet}
