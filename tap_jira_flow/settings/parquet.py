"""Where the Parquet loader writes."""

from __future__ import annotations

from dataclasses import dataclass

from tap_jira_flow.settings.options import Options, option


@dataclass(frozen=True)
class ParquetSettings(Options):
    destination_path: str = option("Folder or object-store URL for the Parquet files.", default="output/data")
