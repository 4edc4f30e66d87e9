"""What another engine is to build. It has no data at hand, so the columns of the streams come from the settings."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tap_jira_flow.engines.translation import type_in
from tap_jira_flow.errors import SettingError
from tap_jira_flow.model import extras
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.store.streams import column_types
from tap_jira_flow.warehouse.models import models

_DIALECTS = {
    "postgres": "postgres",
    "postgresql": "postgres",
    "spark": "spark",
    "pyspark": "spark",
    "sparksql": "spark",
}


class Plan:
    def __init__(
        self, definitions: Definitions, dialect: str, extra_columns: Iterable[str] = (), field_types: str = ""
    ) -> None:
        self.dialect = _dialect_named(dialect)
        self.data = definitions.data
        types = dict.fromkeys(extra_columns, "text") | _types_named(field_types)
        self.extra_columns = {name: kind for name, kind in types.items() if name not in column_types("issues")}
        self.models = models(definitions, self.extra_columns)

    def source_types(self, stream: str) -> dict[str, str]:
        """Each column with its type in DuckDB."""
        extra = dict.fromkeys(self.extra_columns, "text") if stream == "issues" else {}
        return column_types(stream) | extra

    def source_columns(self, stream: str) -> dict[str, str]:
        """Each with its type in the dialect."""
        return {name: type_in(kind, self.dialect) for name, kind in self.source_types(stream).items()}


def stays_a_view(relation: str) -> bool:
    """Every other step is stored, since an engine with no statistics on one step plans the next one badly."""
    return relation == "int_forecast_curves"  # Millions of rows, of which each reader wants a few.


def _types_named(typed: str) -> dict[str, str]:
    types = extras.read_types(typed.lower())
    for column, kind in types.items():
        if kind not in extras.TYPES or not re.fullmatch(r"\w+", column):
            example = f"The types are {', '.join(extras.TYPES)}"
            raise SettingError(f"--field-types must be like start_date:date,cost:number, not {typed!r}. {example}.")
    return types


def _dialect_named(typed: str) -> str:
    name = typed.strip().lower()
    if name not in _DIALECTS:
        advice = "For another warehouse, run jira-flow sync, and load the files that jira-flow export writes"
        raise SettingError(f"--dialect must be postgres or spark, not {name!r}. {advice}.")
    return _DIALECTS[name]
