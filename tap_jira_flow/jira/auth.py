"""The ways to sign a request."""

from __future__ import annotations

import base64
import threading
import time
from collections.abc import Callable
from typing import Any

from tap_jira_flow.errors import CredentialsError, SettingError
from tap_jira_flow.settings.connection import ConnectionSettings

# Gives the Authorization header, or None for an anonymous visitor.
Signer = Callable[[], str | None]
PostForm = Callable[[str, dict[str, Any]], dict[str, Any]]


def signer(settings: ConnectionSettings, post_form: PostForm) -> Signer:
    if settings.client_id:
        return _ClientCredentials(settings, post_form)
    if not settings.api_token:
        return lambda: None
    if settings.email:
        header = "Basic " + base64.b64encode(f"{settings.email}:{settings.api_token}".encode()).decode()
    elif settings.api_token.isascii():
        header = f"Bearer {settings.api_token}"
    else:
        raise SettingError("api_token: it holds a character that no token has; copy it again.")
    return lambda: header


def rejection(settings: ConnectionSettings, reason: str) -> CredentialsError:
    if settings.client_id:
        advice = "Check client_id and client_secret, and that base_url is https://api.atlassian.com/ex/jira/<cloud id>."
    elif not settings.api_token:
        advice = "Set api_token (or JIRA_API_TOKEN)."
    elif settings.email:
        advice = "Check email and api_token; tokens expire. A personal access token takes no email."
    else:
        advice = "Check api_token; tokens expire. A Cloud user's token needs email too."
    return CredentialsError(f"Jira rejected the credentials ({reason}). {advice}")


class _ClientCredentials:
    """An OAuth token, renewed at half its life so that none expires between signing and sending."""

    def __init__(self, settings: ConnectionSettings, post_form: PostForm) -> None:
        self._settings, self._post_form = settings, post_form
        self._lock = threading.Lock()
        self._header, self._renew_at = "", float("-inf")

    def __call__(self) -> str:
        with self._lock:
            if time.monotonic() >= self._renew_at:
                client = {"client_id": self._settings.client_id, "client_secret": self._settings.client_secret}
                grant = self._post_form(self._settings.oauth_token_url, {"grant_type": "client_credentials", **client})
                self._header = f"Bearer {grant['access_token']}"
                self._renew_at = time.monotonic() + float(grant.get("expires_in", 3600)) / 2
            return self._header
