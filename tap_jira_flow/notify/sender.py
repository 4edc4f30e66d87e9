"""Delivers a message to the addresses of `notify`, which are secrets."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

import requests

from tap_jira_flow.errors import FlowError, SettingError, needs_extra
from tap_jira_flow.notify import markups
from tap_jira_flow.notify.causes import cause_of, causes_from_logs
from tap_jira_flow.notify.channel import CHAT_BYTES, deliver
from tap_jira_flow.notify.fitting import fit
from tap_jira_flow.notify.message import Message

if TYPE_CHECKING:
    from apprise import NotifyBase

DEADLINE_SECONDS = 30


def check(addresses: Sequence[str]) -> None:
    """Refuses an address that cannot be read, by its place in the list."""
    for place, address in enumerate(addresses, 1):
        if _service(address) is None:
            raise SettingError(_unreadable(place))


def send(addresses: Sequence[str], message: Message) -> None:
    """Tries every address, then raises if any did not get the message."""
    _send(dict(enumerate(addresses, 1)), message)


def send_to(place: int, address: str, message: Message) -> None:
    """Sends to one address of the list."""
    _send({place: address}, message)


def _send(addresses: dict[int, str], message: Message) -> None:
    failures = []
    deliveries = []
    for place, address in addresses.items():
        if (service := _service(address)) is None:
            failures.append(_unreadable(place))
        else:
            target = f"address {place} of notify ({service.service_name})"
            deliveries.append(_Delivery(target, partial(deliver, service, message)))
    failures += filter(None, (delivery.failure() for delivery in deliveries))
    if failures:
        raise FlowError(" ".join(failures))


def send_to_webhook(url: str, message: Message) -> None:
    """Posts `{"text": …}` to the collector's `alert_webhook_url`. It needs no extra."""
    text = fit(message, markups.SLACK, lambda text: len(text.encode()) <= CHAT_BYTES)

    def post() -> bool:
        requests.post(url, json={"text": text}, timeout=10).raise_for_status()
        return True

    if failure := _Delivery("alert_webhook_url", post).failure():
        raise FlowError(failure)


def _service(address: str) -> NotifyBase | None:
    with needs_extra("notify"):
        import apprise
    with causes_from_logs(), suppress(Exception):  # Its text could quote the address.
        return apprise.Apprise.instantiate(address)
    return None


def _unreadable(place: int) -> str:
    return f"Address {place} of notify is not one that Apprise can read."


class _Delivery:
    """Starts at once, in a thread that can be left behind: a server that answers byte by byte never times out."""

    def __init__(self, target: str, attempt: Callable[[], bool]) -> None:
        self._target = target
        self._cause: str | None = "no answer in time"
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._thread = Thread(target=self._run, args=(attempt,), daemon=True)
        self._thread.start()

    def failure(self) -> str | None:
        self._thread.join(self._deadline - time.monotonic())
        return self._cause and f"The message did not reach {self._target}: {self._cause}."

    def _run(self, attempt: Callable[[], bool]) -> None:
        with causes_from_logs() as causes:
            try:
                self._cause = None if attempt() else ", ".join(dict.fromkeys(causes)) or "it was refused"
            except Exception as error:  # noqa: BLE001  Its traceback could quote the address.
                self._cause = cause_of(error)
