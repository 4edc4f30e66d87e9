"""Keeps the libraries' logs, which quote addresses, out of ours, and reads from them why a delivery failed."""

from __future__ import annotations

import logging
import os
import re
import smtplib
import socket
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import requests

_LOGGERS = "apprise", "urllib3.connection", "urllib3.connectionpool", "urllib3.poolmanager", "urllib3.util.retry"
_STATUS = re.compile(r"\berror=(\d{3})\b")
# Slack's own words. Any other part of an answer could quote the address.
_REFUSAL = re.compile(r"\b(channel_not_found|not_in_channel|is_archived|invalid_auth|missing_scope|no_service)\b")

_causes: ContextVar[list[str] | None] = ContextVar("causes", default=None)


@contextmanager
def causes_from_logs() -> Iterator[list[str]]:
    """Holds back what this thread logs. Other threads, such as those that read Jira, log as before."""
    logging.getLogger("apprise").setLevel(logging.DEBUG)  # It tells of an exception at no other level.
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_divert)
    causes: list[str] = []
    token = _causes.set(causes)
    try:
        yield causes
    finally:
        _causes.reset(token)


def _divert(record: logging.LogRecord) -> bool:
    causes = _causes.get()
    if causes is None:
        return record.name != "apprise"
    if record.name == "apprise":
        text = record.getMessage()
        causes += [f"HTTP {status}" for status in _STATUS.findall(text) if status != "200"]
        causes += _REFUSAL.findall(text) if text.startswith("Response Details") else []
        if error := sys.exc_info()[1]:  # Apprise logs an exception while it handles it, and never passes it on.
            causes.append(cause_of(error))
    return False


def cause_of(error: BaseException) -> str:
    """Never the error's own text, which quotes the address."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code}"
    if isinstance(error, smtplib.SMTPResponseException):
        return f"SMTP {error.smtp_code}"
    if isinstance(error, TimeoutError | requests.Timeout):
        return "no answer in time"
    if isinstance(error, socket.gaierror):
        return "the host's name was not found"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed with {error.reason}"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return os.strerror(error.errno).lower()
    return cause_of(error.__context__) if error.__context__ else type(error).__name__
