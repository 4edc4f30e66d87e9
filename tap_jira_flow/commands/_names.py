"""Matches what a user typed with the names that the site has."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tap_jira_flow.errors import SettingError
from tap_jira_flow.warehouse.text import literal

Query = Callable[[str], list[tuple[Any, ...]]]

_MOST_LISTED = 10


class Choice(NamedTuple):
    """Either the `label` or the `alias` may be typed."""

    value: str
    label: str
    alias: str | None = None
    project_key: str | None = None


def choices_from(query: Query, sql: str) -> list[Choice]:
    return [Choice(*row) for row in query(sql)]


def choose(
    query: Query, flag: str, typed: str, choices: Sequence[Choice], among: str = "nothing that counts"
) -> Choice:
    matches = _matches(query, flag, typed, choices)
    if not matches:
        raise SettingError(f"{flag}: {among} is named {typed!r}. {_suggestion(typed, choices)}")
    if len(matches) > 1:
        raise SettingError(f"{flag}: {typed!r} could be {_alternatives(matches)}")
    return matches[0]


def choose_several(query: Query, flag: str, typed: Sequence[str], choices: Sequence[Choice]) -> list[str]:
    """Each text is one name if the site has it, since a name may hold a comma, and else a list."""
    names = []
    for text in typed:
        is_one_name = bool(_matches(query, flag, text, choices))
        names += [text] if is_one_name else _split(text, choices)
    return list(dict.fromkeys(choose(query, flag, name, choices).value for name in names))


def _split(text: str, choices: Sequence[Choice]) -> list[str]:
    """Spaces set names apart only where each word is a name, as with project keys."""
    labels = {_plain(choice.label) for choice in choices}
    parts = [part.strip(" \t\"'") for part in re.split(r"[,;\n]", text.strip("[]"))]
    words = " ".join(parts).split()
    is_list_of_words = not any(" " in label for label in labels) and all(_plain(word) in labels for word in words)
    return (words if is_list_of_words else [part for part in parts if part]) or [text]


def _matches(query: Query, flag: str, typed: str, choices: Sequence[Choice]) -> list[Choice]:
    """The exact spelling wins, since two names may differ only in letter case."""
    return (
        [choice for choice in choices if choice.label == typed]
        or [choice for choice in choices if _plain(choice.label) == _plain(typed)]
        or [choice for choice in choices if choice.alias and _plain(choice.alias) == _plain(typed)]
        or _formerly_named(query, flag, typed, choices)
    )


def _formerly_named(query: Query, flag: str, typed: str, choices: Sequence[Choice]) -> list[Choice]:
    kind = flag.removeprefix("--").replace("-", "_")
    today = "named_id" if kind == "version" else "name"
    renamed = query(f"select former_name, {today} from int_former_names where kind = {literal(kind)}")
    values = {value for former_name, value in renamed if _plain(former_name) == _plain(typed)}
    return [choice for choice in choices if choice.value in values]


def _alternatives(matches: Sequence[Choice]) -> str:
    names = sorted(f"{each.value} ({each.project_key})" if each.project_key else each.value for each in matches)
    listed = ", ".join(names[:_MOST_LISTED])
    projects = {choice.project_key for choice in matches}
    advice = "Add --project." if len(projects) > 1 else "Type one of those."
    return f"{listed}. {advice}"


def _suggestion(typed: str, choices: Sequence[Choice]) -> str:
    labels = {_plain(choice.label): choice.label for choice in choices}
    if len(labels) <= _MOST_LISTED:
        listed = ", ".join(sorted(labels.values()))
        return f"There are: {listed or 'none'}."
    nearest = difflib.get_close_matches(_plain(typed), labels, _MOST_LISTED, cutoff=0)
    listed = ", ".join(labels[each] for each in nearest)
    return f"The nearest of {len(labels):,} are: {listed}."


def _plain(name: str) -> str:
    words = unicodedata.normalize("NFKC", name).casefold().split()
    return " ".join(words)
