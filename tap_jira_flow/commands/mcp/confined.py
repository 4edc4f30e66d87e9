"""Runs an assistant's statement, as a script: the database is its argument, and the SQL its standard input.

It has a process of its own because DuckDB can neither interrupt every function nor count all of its memory.
"""

from __future__ import annotations

import json
import re
import sys

import duckdb

from tap_jira_flow.warehouse.reading import NO_EXTENSIONS

MOST_ROWS = 500
MOST_CHARACTERS = 40_000
MOST_GIGABYTES = 1

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    **NO_EXTENSIONS,
    "memory_limit": f"{MOST_GIGABYTES}GB",
    "temp_directory": "",  # Nothing spills to disk.
    "threads": 2,
}
_SETTINGS = (
    "enable_progress_bar = false",
    "python_enable_replacements = false",
    "enable_external_access = false",
    "disabled_filesystems = 'LocalFileSystem'",  # The setting above leaves the database's own paths open.
    "lock_configuration = true",
)


def _answer(database: str, sql: str) -> str:
    with duckdb.connect(database, read_only=True, config=_CONFIG) as connection:
        (zone,) = connection.execute("select timezone from flow_sync").fetchall()[0]
        connection.execute("set timezone = ?", [zone])  # So that a day is the report's day.
        for setting in _SETTINGS:
            connection.execute(f"set {setting}")
        if [each.type for each in connection.extract_statements(sql)] != [duckdb.StatementType.SELECT]:
            sys.exit("Give exactly one SELECT statement. A PIVOT must list its values with IN.")
        names = [name for name, *_ in connection.execute("from query(?) limit 0", [sql]).description]
        as_json = f"select left(json_array(*columns(*)), {MOST_CHARACTERS}) from query(?) limit {MOST_ROWS + 1}"
        rows = [row for (row,) in connection.execute(as_json, [sql]).fetchall()]
        return _fitted(json.dumps(names, ensure_ascii=False), rows)


def _fitted(heading: str, rows: list[str]) -> str:
    """Only whole rows, since part of a value would pass for all of it."""
    lines = [heading[:MOST_CHARACTERS]]
    size = len(heading)
    for shown, row in enumerate(rows):
        size += len(row) + 1
        if shown == MOST_ROWS or size > MOST_CHARACTERS:
            limit = f"{MOST_ROWS} rows" if shown == MOST_ROWS else f"{MOST_CHARACTERS:,} characters"
            advice = "Do not count or sum these rows: aggregate, filter or select less in SQL."
            return "\n".join([*lines, f"CUT after {shown} rows, at the limit of {limit}. There are more. {advice}"])
        lines.append(row)
    return "\n".join([*lines, f"Rows: {len(rows)}"])


def _main() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2 * MOST_GIGABYTES * 10**9,) * 2)
    try:
        print(_answer(sys.argv[1], sys.stdin.read()))
    except (duckdb.OutOfMemoryException, MemoryError):
        sys.exit(f"Stopped at the limit of {MOST_GIGABYTES} GB of memory. Filter or aggregate first.")
    except duckdb.Error as error:
        sys.exit(re.sub(r"\n+LINE 1: .*query\(\?\).*\n.*", "", str(error)))  # That line is not the assistant's.


if __name__ == "__main__":
    _main()
