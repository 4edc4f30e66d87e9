"""Events that Kafka did not take: one JSON file each, named by its content, so that a repeat adds nothing."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import msgspec

from tap_jira_flow.errors import FlowError
from tap_jira_flow.storage import Folder

FORMAT = 1


class Message(NamedTuple):
    topic: str
    key: str | None
    value: bytes
    order: str  # The event's timestamp, so that an issue's letters are sent again oldest first.
    letter: str | None = None  # The file that it was read from.


class _Letter(msgspec.Struct):
    format: int
    topic: str
    key: str | None
    reason: str
    event: msgspec.Raw


class DeadLetters:
    def __init__(self, path: str) -> None:
        self._folder = Folder(path, "dead_letter_path")
        self.location = self._folder.root

    def add(self, message: Message, reason: str) -> None:
        letter = _Letter(FORMAT, message.topic, message.key, reason, msgspec.Raw(message.value))
        self._folder.write(name := _name(message), msgspec.json.encode(letter))
        self._names.add(name)

    def discard(self, message: Message) -> None:
        """For an event that has now been delivered."""
        if self._names and (name := _name(message)) in self._names:
            self._folder.remove(name)
            self._names.remove(name)

    def __iter__(self) -> Iterator[Message]:
        for name in sorted(self._names):
            try:
                letter = msgspec.json.decode(self._folder.read(name), type=_Letter)
            except ValueError as error:
                raise FlowError(f"{self.location}/{name} (dead_letter_path) is not a dead letter: {error}.") from None
            if letter.format != FORMAT:
                raise FlowError(f"{self.location}/{name} was written by a newer release. Upgrade this one.")
            yield Message(letter.topic, letter.key, bytes(letter.event), "", name)

    @cached_property
    def _names(self) -> set[str]:
        return set(self._folder.find("", ".json"))


def _name(message: Message) -> str:
    digest = hashlib.sha256(message.topic.encode() + b"\n" + message.value).hexdigest()[:32]
    return message.letter or f"{''.join(filter(str.isdigit, message.order)):0<17.17}-{digest}.json"
