"""Rich text, as Atlassian Document Format or as wiki markup, reduced to plain text."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from tap_jira_flow.model import timestamps

_INLINE_NODES = {"text", "mention", "emoji", "inlineCard", "status", "date", "placeholder", "mediaInline"}

# Every repeat is bounded or stops at its own opening mark, so the time stays linear in the text.
_VERBATIM = re.compile(r"\{(?:code|noformat)(?::[^{}\n]*)?\}")
_WIKI_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\{(?:color|panel|quote|anchor)(?::[^{}\n]*)?\}", ""),
        (r"^[ \t]*(?:h[1-6]\.|bq\.|[*#]+|-)[ \t]+", ""),
        (r"^-{4,}[ \t]*$", ""),
        (r"![^!\s|]{1,255}\.(?:png|jpe?g|gif|svg|bmp|webp)(?:\|[^!\n]*)?!", ""),
        (r"\[~(?:accountid:)?([^\[\]\n]+)\]", r"@\1"),
        (r"\[([^\[\]|\n]+)\|[^\[\]\n]+\]", r"\1"),
        (r"\[((?:https?|mailto):[^\[\]\n]+)\]", r"\1"),
        (r"\{\{([^{}\n]+)\}\}", r"\1"),
        (r"\{([*_+-])\}", r"\1"),
        *((rf"(?<![\w\\{m}]){m}(?=\S)([^{m}\n]+)(?<=\S){m}(?![\w{m}])", r"\1") for m in (r"\*", "_", r"\+", r"\-")),
        (r"(?<!\S)\\\\(?!\S)", "\n"),
        (r"\\([*_{}\[\]|!+-])", r"\1"),
    )
]


def plain_text(value: Any) -> str | None:
    if isinstance(value, dict):
        return adf_to_text(value)
    return wiki_to_text(value) if isinstance(value, str) else None


def adf_to_text(document: dict[str, Any]) -> str:
    parts: list[str] = []
    pending: list[Any] = [document]
    while pending:  # No recursion: the nesting is up to the author.
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict):
            edge = "" if str(node.get("type")) in _INLINE_NODES else "\n"
            pending += [edge, node.get("content"), edge, _own_text(node), edge]
    return _tidy("".join(parts))


def _own_text(node: dict[str, Any]) -> str:
    text = node.get("text")
    attributes = node.get("attrs")
    if not isinstance(attributes, dict):  # As for nearly every node.
        return text if isinstance(text, str) else ""
    if "timestamp" in attributes:
        with suppress(ValueError):
            return timestamps.parse(attributes["timestamp"]).date().isoformat()
    found = (text, *map(attributes.get, ("text", "shortName", "url", "title")))
    return next((each for each in found if isinstance(each, str)), "")


def wiki_to_text(markup: str) -> str:
    pieces = _VERBATIM.split(markup.replace("\r\n", "\n"))
    pieces[::2] = map(_without_markup, pieces[::2])
    return _tidy("".join(pieces))


def _without_markup(text: str) -> str:
    for pattern, replacement in _WIKI_RULES:
        text = pattern.sub(replacement, text)
    return re.sub(r"(?m)^\|.*", lambda row: re.sub(r"\|+", "\n", row[0]), text)


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.split("\n") if line.strip()).strip()
