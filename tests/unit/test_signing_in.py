"""OAuth, client certificates and further headers."""

import json
import ssl
import time

import pytest
import trustme
from harness import frozen_site
from test_http import TOKEN_URL, URL, client, waits  # noqa: F401

from tap_jira_flow.errors import CredentialsError, FlowError, SettingError
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.simulator import server

OAUTH = {"client_id": "id", "client_secret": "hunter2", "oauth_token_url": TOKEN_URL}


@pytest.fixture
def grants(requests_mock):
    return requests_mock.post(TOKEN_URL, [{"json": {"access_token": name, "expires_in": 3600}} for name in "abc"])


def signatures(calls):
    return [call.headers["Authorization"] for call in calls.request_history]


@pytest.mark.usefixtures("grants", "waits")
def test_a_request_is_signed_after_the_pause_that_it_waited_out(requests_mock):
    calls = requests_mock.get(URL, json={})
    http = client(**OAUTH)
    http.request("2/thing", dict)
    http.retries.pause_all(3650)
    http.request("2/thing", dict)
    assert time.monotonic() == 3650
    assert signatures(calls) == ["Bearer a", "Bearer b"]


@pytest.mark.usefixtures("grants")
@pytest.mark.parametrize("is_optional", [False, True])
@pytest.mark.parametrize(
    "expired", [{"status_code": 401}, {"json": {}, "headers": {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}}]
)
def test_a_revoked_oauth_token_is_renewed(requests_mock, expired, is_optional):
    calls = requests_mock.get(URL, [expired, {"json": {"ok": 1}}])
    assert client(**OAUTH).request("2/thing", dict, is_optional=is_optional).value == {"ok": 1}
    assert signatures(calls) == ["Bearer a", "Bearer b"]


def test_it_is_renewed_only_once(requests_mock, grants):
    requests_mock.get(URL, status_code=401)
    with pytest.raises(CredentialsError, match="client_secret"):
        client(**OAUTH).request("2/thing", dict)
    assert grants.call_count == 2


def test_a_missing_scope_renews_nothing(requests_mock, grants):
    requests_mock.get(URL, status_code=401, json={"code": 401, "message": "Unauthorized; scope does not match"})
    with pytest.raises(RefusedError, match="scope does not match"):
        client(**OAUTH).request("2/thing", dict, is_optional=True)
    assert grants.call_count == 1


@pytest.mark.parametrize("body", [{"json": {"message": "Unauthorized; no scope"}}, {"text": "Unauthorized; no scope"}])
def test_a_401_is_passed_on_in_the_words_of_jira_with_the_hint_about_scopes(requests_mock, body):
    requests_mock.get(URL, status_code=401, **body)
    with pytest.raises(CredentialsError, match=r"Unauthorized; no scope.*read:jira-work.*/ex/jira/<cloud id>"):
        client().request("2/thing", dict)


@pytest.mark.parametrize(
    "answer",
    [
        {"status_code": 302, "headers": {"Location": "/maintenance"}},
        {"status_code": 403, "text": "<html>Back soon</html>"},
        {"status_code": 404},
        {"json": {"access_token": "two\nlines"}},
        {"json": {"access_token": ["a"]}},
        {"json": []},
    ],
)
def test_a_token_server_that_is_out_of_order_has_not_rejected_the_credentials(requests_mock, answer):
    requests_mock.post(TOKEN_URL, **answer)
    with pytest.raises(FlowError, match="oauth_token_url gave no token") as raised:
        client(**OAUTH).request("2/thing", dict)
    assert not isinstance(raised.value, CredentialsError)


def test_a_data_center_client_secret_goes_to_the_site_itself(requests_mock):
    site = "http://127.0.0.1:9/jira"
    grant = requests_mock.post(f"{site}/rest/oauth2/latest/token", json={"access_token": "a", "expires_in": None})
    requests_mock.get(f"{site}/rest/api/2/thing", json={})
    client(base_url=site, client_id="id", client_secret="hunter2", headers="X-Gate: open").request("2/thing", dict)
    assert grant.last_request.text.endswith("client_secret=hunter2&scope=READ")
    assert grant.last_request.headers["X-Gate"] == "open"


@pytest.mark.parametrize(
    ("base_url", "is_cloud"),
    [
        ("https://api.atlassian.com/ex/jira/1234", True),
        ("acme.atlassian.net", True),
        ("https://atlassian.net.example/jira", False),
        ("https://jira.example", False),
    ],
)
def test_only_a_cloud_address_gets_its_tokens_from_atlassian(base_url, is_cloud):
    token_url = Settings.load({"base_url": base_url}).token_url
    assert token_url.startswith("https://auth.atlassian.com/" if is_cloud else base_url)


HEADERS = {"CF-Access-Client-Secret": "s3cret:value", "X.Zone": "7"}


@pytest.mark.parametrize(
    "typed",
    [
        HEADERS,
        json.dumps(HEADERS),
        "CF-Access-Client-Secret: s3cret:value\r\n\r\n X.Zone:7",
        ["CF-Access-Client-Secret: s3cret:value", "X.Zone : 7"],
        {"CF-Access-Client-Secret": "s3cret:value", "X": {"Zone": 7}},
    ],
)
def test_headers_go_to_jira_and_not_to_the_token_server(requests_mock, grants, typed):
    calls = requests_mock.get(URL, json={})
    client(**OAUTH, headers=typed).request("2/thing", dict)
    assert HEADERS.items() <= calls.last_request.headers.items()
    assert not HEADERS.keys() & grants.last_request.headers.keys()


@pytest.mark.parametrize(
    "typed",
    ["s3cret", "Bearer s3cret", {"X": "s3cret\r\nY: z"}, {"X": "s3cret€"}, '{"X": s3cret}', "authorization: s3cret"],
)
def test_a_wrong_header_is_refused_without_being_repeated(typed):
    with pytest.raises(SettingError, match="headers: ") as raised:
        client(headers=typed)
    assert "s3cret" not in str(raised.value)


def test_headers_are_kept_as_secret_as_a_token(requests_mock):
    requests_mock.get(URL, status_code=400, text="No session s3cret-value\x1b[2J")
    with pytest.raises(FlowError, match=r"No session \*\*\*\[2J"):
        client(headers="Cookie: session=s3cret-value").request("2/thing", dict)
    assert "s3cret" not in repr(Settings.load({"base_url": URL, "headers": "X: s3cret"}))
    with pytest.raises(SettingError, match="allow_plain_http"):
        client(base_url="http://jira.example", api_token=None, headers="X: s3cret")


def test_a_client_certificate_opens_a_site_that_asks_for_one(tmp_path):
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("me@example.com").private_key_and_cert_chain_pem.write_to_path(tmp_path / "me.pem")
    with server.DemoJira(frozen_site(1), tls=context) as jira:
        typed = {"base_url": jira.url, "api_token": server.TOKEN, "ca_bundle": "ca.pem"}
        assert client(**typed, client_cert="me.pem").request("2/myself", dict).value["active"]
        with pytest.raises(FlowError):
            client(**typed).request("2/myself", dict)
        assert len(jira.requests) == 1
    for wrong, words in ("ca.pem", "unencrypted key"), ("absent.pem", "no file"):
        with pytest.raises(SettingError, match=f"client_cert: .*{words}"):
            client(client_cert=wrong)
