"""Spreads one extract over a year of hourly loads, as their files would lie."""

from __future__ import annotations

import itertools
from datetime import timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tap_jira_flow.warehouse.streams import STREAMS

HOURS = 8760


def spread(source: Path, target: Path) -> None:
    tables = {
        stream: pa.concat_tables(pq.ParquetFile(path).read() for path in sorted(source.glob(f"{stream}/*/*/*.parquet")))
        for stream in STREAMS
    }
    issues, now = tables["issues"], tables["runs"]["started_at"][0].as_py()
    ids, first_segment = issues["id"].to_pylist(), [0, *itertools.accumulate(issues["segment_count"].to_pylist())]
    for hour in range(HOURS):
        at, is_daily = now - timedelta(hours=HOURS - 1 - hour), hour % 24 == 0
        run = {"run_id": f"{at.timestamp() * 1000:.0f}-abcdef"}
        start, end = (len(issues) * n // HOURS for n in (hour, hour + 1))
        files = {
            "issues": _with(issues[start:end], **run),
            "status_segments": tables["status_segments"][first_segment[start] : first_segment[end]],
            "statuses": _with(tables["statuses"], **run),
            "runs": _with(
                tables["runs"], **run, started_at=at, is_established=True, listing_pages=1 if is_daily else None
            ),
            "periods": _with(
                tables["periods"], **run, period_id=run["run_id"], updated_from=at - timedelta(hours=13), updated_to=at
            ),
        }
        if is_daily:
            files["listings"] = _with(tables["listings"], **run, issue_ids=",".join(ids[:end]))
        for stream, table in files.items():
            (folder := target / stream / f"source=jira/dt={at:%Y-%m-%d}").mkdir(parents=True, exist_ok=True)
            pq.write_table(table, folder / f"{hour}.parquet", compression="zstd")


def _with(table: pa.Table, **values: Any) -> pa.Table:
    for name, value in values.items():
        field = table.schema.field(name)
        table = table.set_column(table.schema.get_field_index(name), field, pa.array([value] * len(table), field.type))
    return table
