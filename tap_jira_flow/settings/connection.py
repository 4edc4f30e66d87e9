"""How to reach a Jira site and sign in to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs, urls
from tap_jira_flow.settings.options import Options, option


def _secret(value: Any) -> str:
    if not (secret := inputs.text(value)).isprintable():
        raise ValueError("it holds a line break or a control character; copy it again")
    return secret


@dataclass(frozen=True)
class ConnectionSettings(Options):
    base_url: str = option("The site: a host, its URL, or any page's URL.", urls.site_url, env="JIRA_BASE_URL")
    email: str | None = option("With it the token is sent as Basic, without it as Bearer.", env="JIRA_EMAIL")
    api_token: str | None = option(
        "An API token or personal access token. None means anonymous.", _secret, secret=True, env="JIRA_API_TOKEN"
    )
    client_id: str | None = option("OAuth client id of a service account.")
    client_secret: str | None = option("OAuth client secret of a service account.", _secret, secret=True)
    oauth_token_url: str = option(
        "Where OAuth tokens come from.", urls.http_url, default="https://auth.atlassian.com/oauth/token"
    )
    max_concurrency: int | None = option(
        "Requests in flight. Unset means 8 on Cloud and 4 on Data Center.", inputs.integer(1, 64), kind="integer"
    )
    request_timeout_seconds: float = option(
        "How long Jira may stay silent in a request.", inputs.number(0.01, 3600), kind="number", default=60
    )
    ca_bundle: str | None = option("PEM file of a private certificate authority.")
    proxy_url: str | None = option("A proxy, in place of HTTPS_PROXY.", urls.http_url, secret=True)
    allow_plain_http: bool = option(
        "Send credentials unencrypted beyond this machine.", inputs.boolean, kind="boolean", default=False
    )

    def require_connection(self) -> None:
        if not self.base_url:
            raise SettingError("Set base_url (or JIRA_BASE_URL) to your Jira site.")
        if bool(self.client_id) != bool(self.client_secret):
            raise SettingError("OAuth needs both client_id and client_secret.")
        if self.email and not (self.api_token or self.client_id):
            raise SettingError("email is set but api_token (or JIRA_API_TOKEN) is not. Anonymous access takes neither.")
