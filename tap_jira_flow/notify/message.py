"""What a message says, in plain text and links. Whoever writes it out escapes it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Link:
    text: str
    url: str


Line = Sequence[str | Link]


@dataclass(frozen=True)
class Section:
    """`lines` always stay. `items` may be cut from the end, and `more` counts those that were left out before."""

    heading: str
    lines: Sequence[Line]
    items: Sequence[Line] = ()
    more: int = 0


@dataclass(frozen=True)
class Message:
    title: str
    sections: Sequence[Section]


def as_text(message: Message) -> str:
    """For a terminal or an assistant."""
    blocks = [message.title]
    for section in message.sections:
        rows = [section.heading, *map(_plain, section.lines), *(f"- {_plain(item)}" for item in section.items)]
        blocks.append("\n".join(filter(None, [*rows, f"and {section.more:,} more" if section.more else ""])))
    return "\n\n".join(blocks)


def _plain(line: Line) -> str:
    return "".join(part if isinstance(part, str) else f"{part.text} ({part.url})" for part in line)
