"""How to reach a Jira site and sign in to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs, urls
from tap_jira_flow.settings.options import Options, option

CLOUD_TOKEN_URL = "https://auth.atlassian.com/oauth/token"
DATA_CENTER_TOKEN_PATH = "/rest/oauth2/latest/token"
_OWN_HEADERS = {"authorization", "accept-encoding", "content-length", "content-type", "transfer-encoding"}


def _secret(value: Any) -> str:
    secret = inputs.text(value)
    if not secret.isprintable():
        raise ValueError("it holds a line break or a control character; copy it again")
    return secret


def _headers(value: Any) -> dict[str, str]:
    """From a mapping, or from `Name: value` lines. No reason repeats what was typed, since any part may be secret."""
    if isinstance(value, dict) or str(value).lstrip().startswith("{"):
        pairs = list(_members(inputs.mapping(value)))
    else:
        lines = [line for text in inputs.names(value) for line in text.splitlines() if line.strip()]
        parts = [line.partition(":") for line in lines]
        pairs = [(name, text) for name, _, text in parts]
    headers = {name.strip(): text.strip() for name, text in pairs}
    for name, text in headers.items():
        if not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
            raise ValueError('expected "Name: value", or JSON such as {"Name": "value"}')
        if not re.fullmatch(r"[ -~]+", text):
            raise ValueError("a value is empty, or holds a character that is not printable ASCII")
        if name.lower() in _OWN_HEADERS:
            raise ValueError(f"{name} is set by the tap itself; credentials go in api_token")
    return headers


def _members(mapping: dict[str, Any], above: str = "") -> Iterator[tuple[str, str]]:
    """Meltano nests the names of a mapping in meltano.yml at their dots."""
    for name, item in mapping.items():
        if isinstance(item, dict) and item:
            yield from _members(item, f"{above}{name}.")
        else:
            yield f"{above}{name}", "" if item is None else inputs.text(item)


@dataclass(frozen=True)
class ConnectionSettings(Options):
    base_url: str = option("The site: a host, its URL, or any page's URL.", urls.site_url, env="JIRA_BASE_URL")
    email: str | None = option("The account's email or user name. Unset means a Bearer token.", env="JIRA_EMAIL")
    api_token: str | None = option(
        "An API token or personal access token. Unset means anonymous.", _secret, secret=True, env="JIRA_API_TOKEN"
    )
    client_id: str | None = option("OAuth client id of a service account.")
    client_secret: str | None = option("OAuth client secret of a service account.", _secret, secret=True)
    oauth_token_url: str | None = option(
        "Where OAuth tokens come from. Unset means Atlassian for a Cloud base_url, and else the site itself.",
        urls.http_url,
    )
    max_concurrency: int | None = option(
        "Requests in flight. Unset means 8 on Cloud and 4 on Data Center.", inputs.integer(1, 64), kind="integer"
    )
    request_timeout_seconds: float = option(
        "How long Jira may stay silent in a request.", inputs.number(0.01, 3600), kind="number", default=60
    )
    ca_bundle: str | None = option("PEM file of a private certificate authority.")
    client_cert: str | None = option("PEM file of a client certificate and its unencrypted key.")
    # Text to Meltano, which keeps a sensitive object's members apart and can lose them.
    headers: dict[str, str] | None = option(
        "Further request headers, as a JSON object or as Name: value.", _headers, secret=True
    )
    proxy_url: str | None = option("A proxy, in place of HTTPS_PROXY.", urls.http_url, secret=True)
    allow_plain_http: bool = option(
        "Send credentials unencrypted beyond this machine.", inputs.boolean, kind="boolean", default=False
    )

    @property
    def token_url(self) -> str:
        """Judged by the URL alone, because a secret must not go to the wrong place to find out."""
        default = CLOUD_TOKEN_URL if urls.is_cloud(self.base_url) else self.base_url + DATA_CENTER_TOKEN_PATH
        return self.oauth_token_url or default

    def require_connection(self) -> None:
        if not self.base_url:
            raise SettingError("Set base_url (or JIRA_BASE_URL) to your Jira site.")
        if bool(self.client_id) != bool(self.client_secret):
            raise SettingError("OAuth needs both client_id and client_secret.")
        if self.email and not (self.api_token or self.client_id):
            raise SettingError("email is set but api_token (or JIRA_API_TOKEN) is not. Anonymous access takes neither.")
