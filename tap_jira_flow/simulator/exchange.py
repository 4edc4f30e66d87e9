"""A request to the simulated Jira, and its answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tap_jira_flow.simulator.shapes import dumps, with_list


@dataclass
class Request:
    route: str  # What follows /rest/api/<version>/, or else /rest/.
    args: dict[str, Any]
    is_signed: bool = True

    def list_of(self, name: str) -> list[str]:
        value = self.args.get(name) or []
        texts = [value] if isinstance(value, str) else value
        return [item for text in texts for item in str(text).split(",")]

    def number(self, name: str, default: int) -> int:
        return int(self.args.get(name, default))

    def span(self, default_size: int, largest: int) -> tuple[int, int]:
        """Where the page starts, and its size."""
        return self.number("startAt", 0), min(self.number("maxResults", default_size), largest)


@dataclass
class Answer:
    body: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    is_cut: bool = False  # Hang up half way.
    issues: int = 0
    histories: int = 0


# By a pattern of the route. A handler takes the request and the pattern's groups; its LookupError is a 404.
Routes = dict[str, Callable[..., Answer]]


def refusal(status: int, message: str) -> Answer:
    return Answer(dumps({"errorMessages": [message], "errors": {}}), status)


def page(values: Sequence[str], start: int, size: int, *, has_total: bool = True) -> Answer:
    counts = {"startAt": start, "maxResults": size, "isLast": start + size >= len(values)}
    if has_total:
        counts["total"] = len(values)
    return Answer(with_list(counts, "values", values[start : start + size]))
