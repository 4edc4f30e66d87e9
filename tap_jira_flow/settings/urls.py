"""The site's base URL, from whatever a user pastes."""

from __future__ import annotations

import ipaddress
import re
from typing import Any
from urllib.parse import urlsplit

from tap_jira_flow.settings import inputs

# Where a page's own path starts. What comes before it is a context path, and is kept.
_PAGE = re.compile(
    r"/jira/(software|core|polaris|your-work|for-you|dashboards|filters|plans|settings|people)(/|$)"
    r"|/(browse|secure|rest|plugins|servicedesk)(/|$)|/projects/[A-Z]|/\w+\.jspa?$"
)


def http_url(value: Any) -> str:
    """The reasons do not repeat the value, which may hold a password."""
    typed = inputs.text(value)
    try:
        url = urlsplit(typed if "://" in typed else f"https://{typed}")
        has_host = bool(re.fullmatch(r"[\w.:-]+", url.hostname or ""))
        is_valid = url.scheme in {"http", "https"} and has_host and url.port != 0
    except ValueError:  # Reading the port raises it too.
        is_valid = False
    if not is_valid:
        raise ValueError("expected a host name or an http(s) URL")
    return url.geturl()


def site_url(value: Any) -> str:
    url = urlsplit(http_url(value))
    if "@" in url.netloc:
        raise ValueError("keep credentials out of the URL; use email and api_token")
    path = url.path.rstrip("/")
    host = url.netloc.lower()
    page = _PAGE.search(path)
    if host.endswith(".atlassian.net"):
        path = ""
    elif page:
        path = path[: page.start()]
    elif url.query:
        path = path.removesuffix("/issues")
    return f"{url.scheme}://{host}{path}"


def is_cloud(url: str) -> bool:
    """Whether it is an address of Atlassian's, or of a proxy that keeps the path of Atlassian's gateway."""
    parts = urlsplit(url)
    is_atlassian = (parts.hostname or "").endswith((".atlassian.net", ".atlassian.com", ".jira.com"))
    return is_atlassian or "/ex/jira/" in parts.path


def is_loopback(url: str) -> bool:
    host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
