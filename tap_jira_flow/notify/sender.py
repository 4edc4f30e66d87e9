"""Delivers a message to the addresses of `notify`, which are secrets."""

from __future__ import annotations

from collections.abc import Sequence

import requests

from tap_jira_flow.errors import FlowError, SettingError, needs_extra
from tap_jira_flow.notify.message import Message, as_text


def check(addresses: Sequence[str]) -> None:
    """Refuses an address that cannot be read, by its place in the list."""
    for place, address in enumerate(addresses, 1):
        with needs_extra("notify"):
            import apprise
        if apprise.Apprise.instantiate(address) is None:
            raise SettingError(f"Address {place} of notify is not one that Apprise can read.")


def send(addresses: Sequence[str], message: Message) -> None:
    """Tries every address, then raises if any did not get the message."""
    with needs_extra("notify"):
        import apprise
    if not apprise.Apprise(list(addresses)).notify(as_text(message)):
        raise FlowError("The message did not reach every address of notify.")


def send_to_webhook(url: str, message: Message) -> None:
    """Posts `{"text": …}` to the collector's `alert_webhook_url`. It needs no extra."""
    try:
        requests.post(url, json={"text": as_text(message)}, timeout=10).raise_for_status()
    except requests.RequestException as error:
        raise FlowError(f"The message did not reach alert_webhook_url ({type(error).__name__}).") from None
