"""Cuts a message to a channel's limit, and says what was left out."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

from tap_jira_flow.notify.message import Markup, Message, Section


def fit(message: Message, markup: Markup, fits: Callable[[str], bool]) -> str:
    """The longest lists lose their last items first. If it is too long even without items, the text ends early."""
    longest_list = max((len(section.items) for section in message.sections), default=0)
    written = _most(longest_list, lambda count: markup.write(_with_items(message, count)), fits)
    if fits(written):
        return written
    text = Markup(link="{text}").write(_with_items(message, 0))
    return _most(len(text), lambda length: markup.write(_opening(text, length)), fits)


def _most(whole: int, write: Callable[[int], str], fits: Callable[[str], bool]) -> str:
    """The whole is tried first, as it can be shorter than a cut with its count."""
    if fits(written := write(whole)):
        return written
    too_much = bisect_left(range(whole), True, key=lambda amount: not fits(write(amount)))
    return write(max(too_much - 1, 0))


def _with_items(message: Message, count: int) -> Message:
    sections = [
        replace(section, items=section.items[:count], more=section.more + len(section.items[count:]))
        for section in message.sections
    ]
    return replace(message, sections=sections)


def _opening(text: str, length: int) -> Message:
    if length < len(text):
        text = f"{text[:length]}… ({len(text) - length:,} more characters)"
    return Message("", [Section("", [[line] for line in text.splitlines()])])
