"""Tells people that a job has failed or recovered. Nothing here raises, since the job's own result must stand."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from functools import partial

from tap_jira_flow.errors import FlowError
from tap_jira_flow.notify import sender
from tap_jira_flow.notify.message import Message, Section

logger = logging.getLogger(__name__)

Receiver = Callable[[Message], None]


def receivers(addresses: Sequence[str], webhook_url: str | None = None) -> list[Receiver]:
    """Each is told apart, so that a dead one does not make the others hear an alert again and again."""
    found: list[Receiver] = [partial(sender.send_to, place, each) for place, each in enumerate(addresses, 1)]
    return [*found, partial(sender.send_to_webhook, webhook_url)] if webhook_url else found


def alert(title: str, *paragraphs: str) -> Message:
    """A paragraph's further lines are a list, which a channel may cut."""
    blocks = [text.splitlines() for text in paragraphs if text]
    return Message(title, [Section("", [[first]], [[line] for line in rest if line]) for first, *rest in blocks])


def tell(receiver: Receiver, message: Message) -> bool:
    """Whether the message arrived."""
    try:
        receiver(message)
    except Exception as error:  # noqa: BLE001 - Only our own errors are sure not to quote the address.
        logger.warning("An alert was not sent. %s", error if isinstance(error, FlowError) else type(error).__name__)
        return False
    return True
