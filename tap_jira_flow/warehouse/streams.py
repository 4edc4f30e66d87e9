"""The streams that the SQL reads, each as `src_<stream>`, on every engine."""

from __future__ import annotations

from tap_jira_flow.model.schemas import SCHEMAS

STREAMS = ("issues", "status_segments", "statuses", "runs", "periods", "listings")

# A list is JSON text.
_SQL_TYPES = {"string": "text", "integer": "bigint", "number": "double", "boolean": "boolean", "array": "text"}


def column_types(stream: str) -> dict[str, str]:
    return {
        name: "timestamptz" if schema.get("format") else _SQL_TYPES[schema["type"][0]]
        for name, schema in SCHEMAS[stream].items()
    }
