"""Settings that are lists of mappings, as people type them."""

from __future__ import annotations

import difflib
import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import canonical_name

_Entry = TypeVar("_Entry")
_SYNONYMS = {"project": "projects", "project_keys": "projects", "team": "teams"}


def read(value: Any, parse: Callable[[Any], _Entry], *, most: int, example: str) -> tuple[_Entry, ...]:
    listed = _listed(value, example)
    if len(listed) > most:
        raise ValueError(f"at most {most} entries; one entry can name many projects")
    parsed = []
    for number, entry in enumerate(listed, 1):
        try:
            parsed.append(parse(entry))
        except ValueError as error:
            raise ValueError(f"entry {number}: {error}") from None
    return tuple(parsed)


def filled(entry: Any, known: Sequence[str], synonyms: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Its keys in their one spelling, without the blank ones."""
    spellings = {**_SYNONYMS, **(synonyms or {})}
    typed = {}
    for key, item in inputs.mapping(entry).items():
        name = spellings.get(canonical_name(key), canonical_name(key))
        _require_known(name, known)
        if name in typed:
            raise ValueError(f"{name} is there twice")
        if item is not None and str(item).strip():
            typed[name] = item
    return typed


def _listed(value: Any, example: str) -> list[Any]:
    """A list, one entry, or the JSON text of either. A repeated flag gives several texts."""
    if isinstance(value, tuple):
        return [entry for text in value for entry in _listed(text, example)]
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError(f"expected JSON, such as {example}") from None
    listed = value if isinstance(value, list) else [value]
    return [entry for entry in listed if entry is not None]


def _require_known(name: str, known: Sequence[str]) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1, cutoff=0.8)
        advice = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known)}"
        raise ValueError(f"it cannot set {name}; {advice}")
