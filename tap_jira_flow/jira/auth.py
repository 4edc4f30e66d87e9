"""Signs requests, and says what to check when Jira rejects them."""

from __future__ import annotations

import base64
import json
import re
import threading
import time
from contextlib import suppress
from typing import Any

from tap_jira_flow.errors import CredentialsError, FlowError, SettingError
from tap_jira_flow.jira import refusals
from tap_jira_flow.jira.retry import Cause, TransientError
from tap_jira_flow.jira.transport import Transport
from tap_jira_flow.settings.connection import DATA_CENTER_TOKEN_PATH, ConnectionSettings

_GATEWAY = "https://api.atlassian.com/ex/jira/<cloud id>"
_SCOPES = f"On Cloud, credentials with scopes need read:jira-work, read:jira-user and the base_url {_GATEWAY}."


class Signer:
    """With a token or password, or for an anonymous visitor."""

    def __init__(self, settings: ConnectionSettings) -> None:
        self._settings = settings
        self._header = _fixed_header(settings)

    def header(self) -> str | None:
        return self._header

    def renew(self, rejected: str | None) -> bool:
        """Whether the next header will differ from the one that was rejected."""
        return False

    def close(self) -> None:
        pass


class _OAuthSigner(Signer):
    """Its token is renewed at half its life, so that none expires on the way to Jira."""

    def __init__(self, settings: ConnectionSettings) -> None:
        super().__init__(settings)
        self._transport = Transport(settings, settings.token_url)
        self._lock = threading.Lock()
        self._renew_at = float("-inf")
        self._rejection: CredentialsError | None = None

    def header(self) -> str | None:
        with self._lock:
            if self._rejection:
                raise self._rejection
            if time.monotonic() >= self._renew_at:
                grant = self._grant()
                self._header = f"Bearer {grant['access_token']}"
                self._renew_at = time.monotonic() + _lifetime_seconds(grant) / 2
            return self._header

    def renew(self, rejected: str | None) -> bool:
        with self._lock:
            if rejected == self._header:  # Else another request has renewed it already.
                self._renew_at = float("-inf")
            return True

    def close(self) -> None:
        self._transport.close()

    def _grant(self) -> dict[str, Any]:
        settings = self._settings
        form = {"grant_type": "client_credentials", "client_id": settings.client_id}
        form["client_secret"] = settings.client_secret
        if settings.token_url.endswith(DATA_CENTER_TOKEN_PATH):
            form["scope"] = "READ"
        answer = self._transport.send(settings.token_url, data=form)
        content = answer.content()
        with suppress(ValueError, RecursionError, TypeError, LookupError):
            grant: dict[str, Any] = json.loads(content)
            if answer.status == 200 and re.fullmatch("[!-~]+", grant["access_token"]):
                return grant
        problem = f"oauth_token_url gave no token, HTTP {answer.status}{refusals.quoted(content, settings)}"
        if answer.status in {400, 401, 403} and not refusals.is_markup(content):
            self._rejection = rejection(settings, problem)
            raise self._rejection
        if answer.status in {404, 405}:
            raise FlowError(
                f"{problem}. Unset, it is the site's own route; a Cloud client needs the base_url {_GATEWAY}."
            )
        raise TransientError(Cause.UNAVAILABLE, f"{problem}.", answer.retry_after_seconds)


def signer(settings: ConnectionSettings) -> Signer:
    return _OAuthSigner(settings) if settings.client_id else Signer(settings)


def rejection(settings: ConnectionSettings, reason: str) -> CredentialsError:
    if settings.client_id:
        advice = f"Check client_id and client_secret. {_SCOPES}"
    elif not settings.api_token:
        advice = "Set api_token (or JIRA_API_TOKEN)."
    elif settings.email:
        advice = f"Check email and api_token; tokens expire. A personal access token takes no email. {_SCOPES}"
    else:
        advice = f"Check api_token; tokens expire. A Cloud user's token needs email too. {_SCOPES}"
    return CredentialsError(f"Jira rejected the credentials ({reason}). {advice}")


def _fixed_header(settings: ConnectionSettings) -> str | None:
    if settings.client_id or not settings.api_token:
        return None
    if settings.email:
        return "Basic " + base64.b64encode(f"{settings.email}:{settings.api_token}".encode()).decode()
    if not settings.api_token.isascii():
        raise SettingError("api_token: it holds a character that no token has; copy it again.")
    return f"Bearer {settings.api_token}"


def _lifetime_seconds(grant: dict[str, Any]) -> float:
    told = str(grant.get("expires_in"))
    return float(told) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", told) else 3600
