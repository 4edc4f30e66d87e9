"""Writes the rows that stay, and those that do not, into new files in the workspace. The ledger says which."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from tap_jira_flow.model.schemas import PART_COUNTS, key_of
from tap_jira_flow.store.compaction.groups import Group, scratch_path
from tap_jira_flow.warehouse.sources import read_parquet
from tap_jira_flow.warehouse.text import identifier, literal

# A smaller file of superseded rows is merged with the next. A larger one is never read again.
FULL_FILE_BYTES = 4 << 20

_TRIMMED_RECEIPTS = """
    with entries as (
        select distinct extraction_id, stream, unnest(string_split(written, ',')) as entry
        from src_receipts
        semi join unneeded_entries using (extraction_id)
    )
    select entries.extraction_id, string_agg(entry, ',' order by entry) filter (unneeded.id is null) as written
    from entries
    left join unneeded_entries as unneeded
        on unneeded.extraction_id = entries.extraction_id
        and unneeded.id = if(entries.stream = 'issues', split_part(entry, ':', 1), entry)
    group by all
"""


@dataclass
class Rewrite:
    """A group's files, and those in the workspace that are to replace them."""

    group: Group
    kept: Path
    unneeded_count: int
    superseded: list[Path] = field(default_factory=list)
    merged_superseded_names: list[str] = field(default_factory=list)


def choose_unneeded(database: DuckDBPyConnection, need: str) -> None:
    """`need` is that of the rows to take out, as `stg_row_needs` has it."""
    database.execute("create temporary table unneeded_rows as from stg_row_needs where need = ?", [need])
    database.execute("create temporary table unneeded_entries as from stg_entry_needs where need = ?", [need])
    database.execute(f"create temporary table trimmed_receipts as {_TRIMMED_RECEIPTS}")


def write_kept(database: DuckDBPyConnection, group: Group, workspace: Path) -> Rewrite | None:
    """None if the group is one file that would stay as it is."""
    ((unneeded_count,),) = database.execute(f"select count(*) from ({_rows(database, group, 'semi')})").fetchall()
    is_trimmed = group.stream == "receipts" and database.execute("from trimmed_receipts limit 1").fetchall()
    if len(group.names) == 1 and not unneeded_count and not is_trimmed:
        return None
    kept = _rows(database, group, "anti")
    if is_trimmed:
        written = "if(trimmed.extraction_id is null, kept.written, trimmed.written) as written"
        joined = f"({kept}) as kept left join trimmed_receipts as trimmed using (extraction_id)"
        kept = f"select kept.* replace ({written}) from {joined}"
    # A row that is stored twice, as after a replay or a killed compaction, counts once. Looking for one is cheaper.
    ((may_repeat,),) = database.execute(f"select count(*) > count(distinct hash(kept)) from ({kept}) kept").fetchall()
    if may_repeat:
        kept = f"select distinct * from ({kept}) order by {', '.join(map(identifier, key_of(group.stream)))}"
    path = scratch_path(workspace)
    _copy(database, kept, path)
    return Rewrite(group, path, unneeded_count)


def write_superseded(database: DuckDBPyConnection, group: Group, earlier: Sequence[str], workspace: Path) -> list[Path]:
    """The unneeded rows, together with those of the `earlier` files."""
    rows = _rows(database, group, "semi")
    if earlier:
        rows += f" union all by name from {read_parquet(list(earlier))}"
    folder = scratch_path(workspace)
    in_parts = f"file_size_bytes {4 * FULL_FILE_BYTES}", "file_extension 'part'"
    _copy(database, f"select distinct * from ({rows})", folder, *in_parts)
    return sorted(folder.iterdir())


def _copy(database: DuckDBPyConnection, query: str, path: Path, *options: str) -> None:
    # DuckDB would declare a column with no nulls `not null`, and some readers take one file's word for a whole folder.
    database.execute("set disabled_optimizers = 'statistics_propagation'")
    all_options = ", ".join(["format parquet", "compression zstd", *options])
    database.execute(f"copy ({query}) to {literal(path)} ({all_options})")
    database.execute("reset disabled_optimizers")


def _rows(database: DuckDBPyConnection, group: Group, join: str) -> str:
    """A `semi` join gives the unneeded rows, and an `anti` join the others."""
    source = read_parquet(group.paths)
    present = database.sql(f"from {source}").columns
    stream, id_column = (
        ("issues", "issue_id") if group.stream in PART_COUNTS else (group.stream, key_of(group.stream)[0])
    )
    # Listings, and the statuses of format 1, name only their run.
    version = ", ".join(f"stored.{name}" for name in ("extraction_id", "run_id") if name in present)
    match = f"unneeded.id = stored.{id_column} and unneeded.extraction_id = coalesce({version})"
    unneeded = f"(from unneeded_rows where stream = '{stream}') as unneeded"
    return f"select stored.* from {source} as stored {join} join {unneeded} on {match}"
