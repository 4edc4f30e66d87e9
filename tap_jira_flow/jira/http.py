"""Sends one request to Jira, and judges the answer."""

from __future__ import annotations

import gzip
import json
import re
import threading
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from email.utils import parsedate_to_datetime
from typing import Any, Generic, TypeVar

import requests
import urllib3

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.jira import auth, wire
from tap_jira_flow.jira.retry import Cause, RetryPolicy, TransientError
from tap_jira_flow.settings.connection import ConnectionSettings
from tap_jira_flow.settings.urls import is_loopback
from tap_jira_flow.storage import local_path

_T = TypeVar("_T")

# Stores a gzipped body under a label, and gives the name it can be read back by.
KeepBody = Callable[[str, bytes], str]

_DEAD_LOGIN = re.compile("AUTHENTICATED_FAILED|AUTHENTICATION_DENIED")
_LOGIN_ADVICE = "Check base_url, and that single sign-on lets api_token through to the REST API."


class RefusedError(FlowError):
    """Jira understood the request and will not serve it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Reply(Generic[_T]):
    value: _T
    archived_as: str | None
    sent_at: datetime | None


class Http:
    def __init__(self, settings: ConnectionSettings, keep_body: KeepBody | None) -> None:
        self._settings, self._keep_body = settings, keep_body
        self.is_anonymous = not (settings.api_token or settings.client_id)
        self.retries = RetryPolicy()
        self._sign = auth.signer(settings, self._post_form)
        self._session = requests.Session()
        # Jira's own gzip goes to the archive as it came, so no other encoding is welcome.
        self._session.headers.update({"Accept": "application/json", "Accept-Encoding": "gzip"})
        self._session.headers["User-Agent"] = "tap-jira-flow"
        self._session.trust_env = False  # Else ~/.netrc could sign requests. `_transport` reads what is wanted.
        for scheme in "http://", "https://":
            self._session.mount(scheme, requests.adapters.HTTPAdapter(pool_maxsize=64))
        self._jira_transport = self._transport(settings.base_url)
        self.limit_concurrency(settings.max_concurrency or 2)

    def limit_concurrency(self, requests_in_flight: int) -> None:
        """Call it only while nothing is in flight."""
        self._slots = threading.Semaphore(requests_in_flight)

    def close(self) -> None:
        self.retries.stop()
        self._session.close()

    def request(
        self,
        path: str,
        shape: type[_T],
        *,
        body: Mapping[str, Any] | None = None,
        query: Mapping[str, Any] | None = None,
        check: Callable[[_T], None] | None = None,
        can_shrink: bool = False,
        is_optional: bool = False,
        is_private: bool = False,
    ) -> Reply[_T]:
        """POSTs `body` or GETs, with retries. `path` lies below /rest/api, unless it starts with a slash.

        `check` raises `ValueError` for an answer that is well formed yet hollow. An optional route is one that a proxy
        or a missing scope may block: its 401s and HTML pages are a `RefusedError`. A private answer is not archived.
        """

        def attempt() -> Reply[_T]:
            url = self._settings.base_url + (path if path.startswith("/") else f"/rest/api/{path}")
            headers = {"Authorization": self._sign()}
            with self._slots:
                response, packed = self._send(url, self._jira_transport, json=body, params=query, headers=headers)
            content = _unpack(response, packed)
            self._judge(path, response, content, is_optional=is_optional)
            try:
                value = wire.decode(content, shape)
                if check:
                    check(value)
            except (ValueError, RecursionError) as error:
                raise TransientError(Cause.BAD_ANSWER, f"Jira's answer to {path} is broken: {error}.") from None
            name = None
            if self._keep_body and not is_private:
                name = self._keep_body(path, packed if packed is not content else gzip.compress(content, 1))
            return Reply(value, name, _http_date(response.headers.get("Date")))

        return self.retries.call(attempt, can_shrink=can_shrink)

    def _post_form(self, url: str, form: dict[str, Any]) -> dict[str, Any]:
        response, packed = self._send(url, self._transport(url), data=form)
        if response.status_code == 429 or response.status_code >= 500:
            raise TransientError(Cause.UNAVAILABLE, f"oauth_token_url answered HTTP {response.status_code}.")
        with suppress(ValueError):
            if isinstance(grant := json.loads(_unpack(response, packed)), dict) and grant.get("access_token"):
                return grant
        raise self._reject(f"oauth_token_url gave no token, HTTP {response.status_code}")

    def _transport(self, url: str) -> dict[str, Any]:
        settings = self._settings
        found = requests.Session().merge_environment_settings(url, {}, True, settings.ca_bundle, None)
        if settings.ca_bundle:
            found["verify"] = str(bundle := local_path(settings.ca_bundle))
            if not bundle.exists():
                raise SettingError(f"ca_bundle: there is no file {settings.ca_bundle}.")
        if settings.proxy_url:
            found["proxies"] = {"all": settings.proxy_url}
        stays_here = is_loopback(url) and is_loopback(requests.utils.select_proxy(url, found["proxies"]) or url)
        if url.startswith("http:") and not (self.is_anonymous or stays_here or settings.allow_plain_http):
            raise SettingError(
                f"Refusing to send credentials over plain HTTP to {url}. Use an https base_url or allow_plain_http."
            )
        return {**found, "timeout": settings.request_timeout_seconds, "allow_redirects": False}

    def _send(self, url: str, transport: dict[str, Any], **content: Any) -> tuple[requests.Response, bytes]:
        self.retries.await_turn()
        method, host = "POST" if content.get("json") or content.get("data") else "GET", url.split("/")[2]
        try:
            with self._session.request(method, url, **transport, **content) as response:
                self._heed_headers(response)
                return response, response.raw.read(decode_content=False)
        except requests.exceptions.SSLError as error:
            if reason := re.search(r"certificate verify failed[^(]*|NO_CERTIFICATE\w*|WRONG_VERSION\w*", str(error)):
                message = f"TLS to {host} failed: {reason[0].strip()}. Check base_url; a private CA needs ca_bundle."
                raise SettingError(message) from None
            raise TransientError(Cause.UNREACHABLE, f"TLS to {host} failed. Check base_url and ca_bundle.") from None
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError):
            raise TransientError(Cause.TIMEOUT, f"{host} timed out (request_timeout_seconds).") from None
        except urllib3.exceptions.HTTPError:
            raise TransientError(Cause.BAD_ANSWER, f"{host} hung up in the middle of its answer.") from None
        except requests.RequestException as error:  # Its text may quote the proxy's password.
            if "Connection aborted" in str(error):
                raise TransientError(Cause.TIMEOUT, f"{host} hung up without an answer.") from None
            message = f"Cannot reach {host} ({type(error).__name__}). Check base_url, the network and any proxy_url."
            raise TransientError(Cause.UNREACHABLE, message) from None

    def _heed_headers(self, response: requests.Response) -> None:
        """Acts before the request's slot is free, so that no other request slips out."""
        headers = response.headers
        if "CAPTCHA" in headers.get("X-Authentication-Denied-Reason", ""):
            raise self._reject("the account is locked by a CAPTCHA; log in once with a browser")
        # Where anonymous access is allowed, a dead token gets a well-formed, empty 200. This is the only sign.
        if dead := _DEAD_LOGIN.search(headers.get("X-Seraph-LoginReason", "")):
            raise self._reject(dead[0])
        if response.status_code == 429 or (response.status_code == 503 and "Retry-After" in headers):
            self.retries.pause_all(_retry_after(response))

    def _judge(self, path: str, response: requests.Response, content: bytes, *, is_optional: bool) -> None:
        status, is_page = response.status_code, content[:200].lstrip().startswith(b"<")
        if status == 200 and not is_page:
            return
        message = f"Jira answered {path} with HTTP {status}{self._explanation(content)}."
        if status in {408, 429} or (status >= 500 and status != 501):
            cause = {429: Cause.THROTTLED, 503: Cause.UNAVAILABLE}.get(status, Cause.BAD_ANSWER)
            raise TransientError(cause, message, _retry_after(response))
        if is_optional or (status >= 400 and status != 401):
            raise RefusedError(status, message)
        if status == 401:
            raise self._reject(f"HTTP 401 for {path}")
        if target := response.headers.get("Location"):
            target = re.split("[?;#]", target)[0]
            raise FlowError(f"Jira redirects {path} to {target}, a login page or another address. {_LOGIN_ADVICE}")
        if is_page:
            raise FlowError(f"Jira answered {path} with a web page, probably a login page. {_LOGIN_ADVICE}")
        raise TransientError(Cause.BAD_ANSWER, message)

    def _explanation(self, content: bytes) -> str:
        try:
            problem = json.loads(content)
            parts = [*problem.get("errorMessages", ()), *problem.get("errors", {}).values()]
            text = " ".join(filter(None, [*parts, problem.get("detail"), problem.get("message")]))
        except (ValueError, AttributeError, TypeError):
            return ""
        for secret in filter(None, [self._settings.api_token, (self._sign() or "").partition(" ")[2]]):
            text = text.replace(secret, "***")  # Some proxies quote the request back.
        return f": {' '.join(text.split())[:400].rstrip('.')}" if text else ""

    def _reject(self, reason: str) -> FlowError:
        error = auth.rejection(self._settings, reason)
        self.retries.stop(error)
        return error


def _unpack(response: requests.Response, packed: bytes) -> bytes:
    try:
        return gzip.decompress(packed) if "gzip" in response.headers.get("Content-Encoding", "") else packed
    except (OSError, EOFError, zlib.error):
        raise TransientError(Cause.BAD_ANSWER, "Jira's answer was cut short or damaged.") from None


def _retry_after(response: requests.Response) -> float:
    value = response.headers.get("Retry-After", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    until, sent_at = _http_date(value), _http_date(response.headers.get("Date"))
    return (until - (sent_at or datetime.now(timezone.utc))).total_seconds() if until else 0


def _http_date(value: str | None) -> datetime | None:
    try:
        return parsedate_to_datetime(value or "").replace(tzinfo=timezone.utc)
    except ValueError:
        return None
