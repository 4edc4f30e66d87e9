import base64
import threading
import time

import pytest
import requests

from tap_jira_flow.errors import CredentialsError, FlowError, SettingError
from tap_jira_flow.jira import retry
from tap_jira_flow.jira.http import Http, RefusedError
from tap_jira_flow.settings.tap import Settings

BASE = "https://api.example/ex/jira/cloud-id"
URL = f"{BASE}/rest/api/2/thing"
TOKEN_URL = "https://auth.example/token"


def client(**typed):
    return Http(Settings.load({"base_url": BASE, "api_token": "hunter2", **typed}), None)


@pytest.fixture
def waits(monkeypatch):
    """The pauses that the real policy asks for, on a clock that only they advance."""
    asked = []
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 2.0)
    monkeypatch.setattr(threading.Event, "wait", lambda _, seconds: seconds and asked.append(seconds))
    monkeypatch.setattr(time, "monotonic", lambda: sum(asked))
    return asked


@pytest.mark.parametrize(
    ("typed", "header"),
    [
        ({"email": "a@example.com"}, "Basic " + base64.b64encode(b"a@example.com:hunter2").decode()),
        ({}, "Bearer hunter2"),
        ({"api_token": None}, None),
    ],
)
def test_requests_are_signed_by_the_settings_alone(requests_mock, tmp_path, monkeypatch, typed, header):
    netrc = tmp_path / "netrc"
    netrc.write_text("default login someone password else")
    monkeypatch.setenv("NETRC", str(netrc))
    requests_mock.get(URL, json={})
    client(**typed).request("2/thing", dict)
    assert requests_mock.last_request.headers.get("Authorization") == header


def test_an_oauth_token_is_reused_and_then_renewed(requests_mock, waits):
    grants = requests_mock.post(TOKEN_URL, [{"json": {"access_token": name, "expires_in": 3600}} for name in "ab"])
    calls = requests_mock.get(URL, json={})
    http = client(client_id="id", client_secret="hunter2", oauth_token_url=TOKEN_URL)
    for _ in range(3):
        http.request("2/thing", dict)
        waits.append(1000)
    assert [call.headers["Authorization"] for call in calls.request_history] == ["Bearer a", "Bearer a", "Bearer b"]
    assert grants.last_request.text == "grant_type=client_credentials&client_id=id&client_secret=hunter2"


def test_refused_oauth_credentials_are_not_retried(requests_mock):
    requests_mock.post(TOKEN_URL, status_code=401, json={"error": "access_denied"})
    with pytest.raises(CredentialsError, match="client_secret"):
        client(client_id="id", client_secret="x", oauth_token_url=TOKEN_URL).request("2/thing", dict)
    assert requests_mock.call_count == 1


@pytest.mark.parametrize(
    "answer",
    [
        {"status_code": 401},
        {"json": {}, "headers": {"X-Seraph-LoginReason": "OUT, AUTHENTICATED_FAILED"}},
        {"status_code": 403, "headers": {"X-Authentication-Denied-Reason": "CAPTCHA_CHALLENGE; login-url=x"}},
    ],
)
def test_rejected_credentials_are_never_sent_again(requests_mock, answer):
    requests_mock.get(URL, **answer)
    http = client()
    for _ in range(2):
        with pytest.raises(CredentialsError, match="api_token"):
            http.request("2/thing", dict)
    assert requests_mock.call_count == 1


@pytest.mark.parametrize(
    "answer",
    [{"text": "\n<html>Log in</html>"}, {"status_code": 302, "headers": {"Location": "https://sso.example/?t=1"}}],
)
def test_a_login_page_is_named_and_not_followed(requests_mock, answer):
    requests_mock.get(URL, **answer)
    with pytest.raises(FlowError, match="login page"):
        client().request("2/thing", dict)
    assert requests_mock.call_count == 1


PAGES = [
    {"text": "\ufeff<!DOCTYPE html><html>One moment</html>"},
    {"status_code": 403, "text": "<html>Blocked</html>"},
    {"status_code": 404, "text": "<html>No backend</html>"},
    {"status_code": 302, "headers": {"Location": "/maintenance"}},
]


@pytest.mark.parametrize("is_optional", [False, True])
@pytest.mark.parametrize("page", PAGES)
def test_one_web_page_in_mid_run_is_retried(requests_mock, page, is_optional):
    requests_mock.get(URL, [{"json": {"n": 1}}, page, {"json": {"n": 2}}])
    http = client()
    assert [http.request("2/thing", dict, is_optional=is_optional).value["n"] for _ in range(2)] == [1, 2]


@pytest.mark.parametrize("page", PAGES)
def test_a_lasting_web_page_is_not_taken_for_a_refusal_by_jira(requests_mock, page):
    requests_mock.get(URL, [{"json": {}}, page])
    http = client()
    http.request("2/thing", dict)
    with pytest.raises(FlowError, match="login page") as raised:
        http.request("2/thing", dict)
    assert type(raised.value) is FlowError
    with pytest.raises(RefusedError):
        http.request("2/thing", dict, is_optional=True)


@pytest.mark.parametrize("failure", [requests.ReadTimeout, requests.ConnectTimeout, requests.ConnectionError])
def test_a_timeout_gets_three_attempts_two_to_ten_seconds_apart(requests_mock, waits, failure):
    requests_mock.get(URL, exc=failure)
    with pytest.raises(FlowError, match="3 attempts"):
        client().request("2/thing", dict)
    assert requests_mock.call_count == 3
    assert len(waits) == 2
    assert 2 < waits[0] < waits[1] <= 10


@pytest.mark.parametrize(
    ("headers", "floor"),
    [
        ({"Retry-After": "90"}, 90),
        ({"Retry-After": "Mon, 01 Jun 2026 10:02:00 GMT", "Date": "Mon, 01 Jun 2026 10:00:00 GMT"}, 120),
        ({"Retry-After": "0"}, 2),
        ({}, 2),
    ],
)
def test_retry_after_is_the_floor(requests_mock, waits, headers, floor):
    requests_mock.get(URL, [{"status_code": 429, "headers": headers}, {"json": {"ok": 1}}])
    assert client().request("2/thing", dict).value == {"ok": 1}
    assert floor <= sum(waits) < floor + 1


def test_a_pause_holds_back_requests_that_were_not_throttled(waits):
    policy = retry.RetryPolicy()
    policy.pause_all(40)
    policy.await_turn()
    assert waits == [40]


def test_a_pause_of_a_day_is_refused_at_once(requests_mock, waits):
    requests_mock.get(URL, status_code=429, headers={"Retry-After": "86400"})
    with pytest.raises(FlowError, match="86400 s"):
        client().request("2/thing", dict)
    assert waits == []


def test_an_error_that_quotes_the_token_is_redacted(requests_mock):
    requests_mock.get(URL, status_code=400, json={"errorMessages": ["Bad header:\nBearer hunter2"]})
    with pytest.raises(FlowError, match=r"Bad header: Bearer \*\*\*"):
        client().request("2/thing", dict)


def test_credentials_stay_off_plain_http_unless_allowed():
    for typed in (
        {"base_url": "http://jira.example"},
        {"base_url": "http://localhost", "proxy_url": "http://proxy.example"},
    ):
        with pytest.raises(SettingError, match="allow_plain_http"):
            client(**typed)
        client(**typed, allow_plain_http=True)
        client(**typed, api_token=None)
