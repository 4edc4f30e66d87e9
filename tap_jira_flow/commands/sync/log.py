"""The log that the tap and the loader send to `jira-flow sync`: one JSON object to a line."""

from __future__ import annotations

import json
import logging
from dataclasses import dataclass

# As the SDK's SINGER_SDK_LOG_CONFIG takes it. The SDK's own formatter would cost the loader the SDK's slow import.
CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"entries": {"()": f"{__name__}.EntryFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "entries"}},
    "root": {"level": "INFO", "handlers": ["stderr"]},
}


@dataclass(frozen=True)
class Entry:
    level: int
    logger: str
    message: str
    # These come from a record's `extra`.
    cause: str | None = None
    done: int | None = None
    total: int | None = None


class EntryFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        extra = {name: getattr(record, name, None) for name in ("cause", "done", "total")}
        return json.dumps({"level": record.levelno, "logger": record.name, "message": record.getMessage(), **extra})


def read_entry(line: bytes) -> Entry | None:
    """None for what was not logged, such as a traceback."""
    try:
        return Entry(**json.loads(line))
    except (ValueError, TypeError):
        return None
