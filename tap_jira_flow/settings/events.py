"""What goes into an event beside the issue."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, option

SEVERITIES = ("CRITICAL", "ERROR", "WARNING", "INFO")


def _severities(value: Any) -> dict[str, str]:
    result = {name.strip().casefold(): inputs.text(level).upper() for name, level in inputs.mapping(value).items()}
    for level in result.values():
        if level not in SEVERITIES:
            raise ValueError(f"{level!r} is not one of {', '.join(SEVERITIES)}")
    return result


@dataclass(frozen=True)
class EventSettings(Options):
    environment: str = option("The environment named in events.", default="production", env="JIRA_ENV")
    severity_by_priority: dict[str, str] = option(
        "Event severities, beside the built-in ones.", _severities, kind="object", default={}
    )
