"""Reads what a server says when it does not give what was asked for."""

from __future__ import annotations

import json
import re
from typing import Any

from tap_jira_flow.settings.connection import ConnectionSettings

_LONGEST_QUOTE = 400


def is_markup(content: bytes) -> bool:
    return content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def is_web_page(content: bytes) -> bool:
    """Data Center's own refusals may be XML, which is markup yet no page."""
    return is_markup(content) and b"<status>" not in content[:200]


def quoted(content: bytes, settings: ConnectionSettings, signature: str | None = None) -> str:
    """The server's own words after a colon, or nothing."""
    words = harmless(_message_in(content), settings, signature).rstrip(".")
    return f": {words}" if words else ""


def harmless(text: str, settings: ConnectionSettings, signature: str | None = None) -> str:
    """One short line that no terminal would obey. Some proxies quote the request back, so secrets are taken out."""
    secrets = [settings.api_token, settings.client_secret, (signature or "").partition(" ")[2]]
    for value in (settings.headers or {}).values():
        secrets += [value, *re.findall(r"[^\s=;,]{8,}", value)]  # Also the `abc` of `Bearer abc` or `session=abc`.
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # A short one, such as a header's `1`, is also part of harmless words.
        text = re.sub(re.escape(secret) if len(secret) > 3 else rf"\b{re.escape(secret)}\b", "***", text)
    line = " ".join(text.split(maxsplit=_LONGEST_QUOTE))[:_LONGEST_QUOTE]
    return "".join(filter(str.isprintable, line))


def _message_in(content: bytes) -> str:
    """Errors come as Jira's own JSON, as problem details, as OAuth's JSON or as plain text."""
    try:
        problem = json.loads(content)
    except (ValueError, RecursionError):
        return "" if is_markup(content) else content.decode(errors="replace")
    if not isinstance(problem, dict):
        return ""
    parts: list[Any] = []
    for name in "errorMessages", "errors", "detail", "message", "error", "error_description":
        value = problem.get(name)
        if isinstance(value, dict):
            value = list(value.values())
        parts += value if isinstance(value, list) else [value]
    return " ".join(part for part in parts if isinstance(part, str))
