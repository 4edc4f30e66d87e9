"""What a message says, in plain text and links. A markup writes it out and escapes it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

# Line breaks, terminal codes, marks that reverse the text's direction, and halves of characters.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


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


@dataclass(frozen=True)
class Markup:
    """One way to write a message out. The defaults give plain text."""

    escape: Callable[[str], str] = str
    escape_url: Callable[[str], str] = str
    link: str = "{text} ({url})"
    bold: str = "{}"
    bullet: str = "- "
    newline: str = "\n"
    gap: str = "\n\n"

    def write(self, message: Message) -> str:
        blocks = [self._heading(message.title), *map(self._section, message.sections)]
        return self.gap.join(filter(None, blocks))

    def text(self, text: str) -> str:
        return self.escape(_CONTROLS.sub(" ", text))

    def _section(self, section: Section) -> str:
        rows = [
            self._heading(section.heading),
            *map(self._line, section.lines),
            *(self.bullet + self._line(item) for item in section.items),
            f"and {section.more:,} more" if section.more else "",
        ]
        return self.newline.join(filter(None, rows))

    def _heading(self, heading: str) -> str:
        text = self.text(heading).strip()
        return text and self.bold.format(text)

    def _line(self, line: Line) -> str:
        return "".join(self.text(part) if isinstance(part, str) else self._link(part) for part in line)

    def _link(self, link: Link) -> str:
        url = quote(link.url, safe=":/?#&=%+,", errors="replace")
        return self.link.format(text=self.text(link.text), url=self.escape_url(url))


def as_text(message: Message) -> str:
    """For a terminal or an assistant."""
    return Markup().write(message)
