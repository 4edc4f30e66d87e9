"""The public relations of a built database, as they are handed to any warehouse."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings.tables import HUGE_TABLES
from tap_jira_flow.warehouse.keys import NATURAL_KEYS
from tap_jira_flow.warehouse.previous import mark
from tap_jira_flow.warehouse.reading import HOW_TO_BUILD
from tap_jira_flow.warehouse.text import identifier

ROW_KEY = "row_key"
TIMESTAMP = "TIMESTAMP WITH TIME ZONE"

_PLAIN_TYPES = ("VARCHAR", "INTEGER", "BIGINT", "BOOLEAN", "DATE", TIMESTAMP)
# The database has these as text.
_LISTS = ("labels", "components", "component_ids", "fix_versions", "fix_version_ids", "sprint_ids")
_DATES = (("jira_issues", "due_date"), ("jira_versions", "start_date"), ("jira_versions", "release_date"))
_RELATIONS = """
    with relations as (
        select database_name, schema_name, table_name, comment from duckdb_tables()
        union all
        select database_name, schema_name, view_name, comment from duckdb_views()
    )

    select table_name, relations.comment, list((column_name, data_type, columns.comment) order by column_index)
    from relations
    inner join duckdb_columns() as columns using (database_name, schema_name, table_name)
    where database_name = current_database() and schema_name = 'main'
    group by all
    having count(columns.comment) > 0
"""


@dataclass(frozen=True)
class Column:
    name: str
    type: str  # As DuckDB names it.
    description: str


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]
    is_default: bool
    query: str


def tables(connection: DuckDBPyConnection) -> list[Table]:
    described = {name: (comment, columns) for name, comment, columns in connection.execute(_RELATIONS).fetchall()}
    if NATURAL_KEYS.keys() - described.keys():
        raise FlowError(f"The database is not a flow database of this version. {HOW_TO_BUILD}")
    return [_table(name, *described[name]) for name in NATURAL_KEYS]


def _table(name: str, comment: str, listed: Sequence[tuple[str, str, str]]) -> Table:
    stored = [Column(*column) for column in listed]
    key_column, key_value = _row_key(name, stored)
    values = {key_column: key_value} | dict(_handed_over(name, column, stored) for column in stored)
    selected = ", ".join(f"{value} as {identifier(column.name)}" for column, value in values.items())
    return Table(
        name=name,
        description=comment.removesuffix(mark(name)).strip(),
        columns=tuple(values),
        key=(ROW_KEY,),
        is_default=name not in HUGE_TABLES,
        query=f"select {selected} from {name}",
    )


def _row_key(relation: str, stored: Collection[Column]) -> tuple[Column, str]:
    """Rows that share a natural key are numbered, so that no loader takes one for an update of another."""
    natural = NATURAL_KEYS[relation]
    times = {column.name for column in stored if column.type == TIMESTAMP}  # Their text depends on the time zone.
    parts = ", ".join(f"epoch_us({name})" if name in times else name for name in natural)
    others = ", ".join(identifier(column.name) for column in stored)
    number = f"row_number() over (partition by {', '.join(natural)} order by {others})"
    description = f"The row's unique key: a hash of {', '.join(natural)}."
    return Column(ROW_KEY, "VARCHAR", description), f"md5(json_array({parts}, {number}))"


def _handed_over(relation: str, column: Column, stored: Collection[Column]) -> tuple[Column, str]:
    value = f"{relation}.{identifier(column.name)}"
    column = replace(column, name=_free_name(column.name, stored))
    if column.name in _LISTS:
        description = column.description.replace("JSON list", "list")
        return Column(column.name, "VARCHAR[]", description), f"try_cast(try_cast({value} as json) as text[])"
    if (relation, column.name) in _DATES:
        return replace(column, type="DATE"), f"try_cast({value} as date)"
    if column.type == "DOUBLE":
        return column, f"case when isfinite({value}) then {value} end"
    if column.type not in _PLAIN_TYPES:  # An extra column has whatever type its loader gave it.
        return replace(column, type="VARCHAR"), f"cast({value} as text)"
    return column, value


def _free_name(name: str, stored: Collection[Column]) -> str:
    """An extra field may have the key's name."""
    if name.lower() != ROW_KEY:
        return name
    while name.lower() in {column.name.lower() for column in stored}:
        name = f"extra_{name}"
    return name
