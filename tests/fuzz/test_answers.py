"""Whatever Jira, a proxy or a state file says, a sync ends well or in a short error."""

import gzip
import json
import random
import socketserver
import threading
from dataclasses import replace

import pytest
from damage import assert_no_crash, mutated, odd_text, odd_value
from harness import frozen_company

from tap_jira_flow.commands.verify import run
from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import retry, transport
from tap_jira_flow.jira.http import Http
from tap_jira_flow.settings.tap import Settings


@pytest.fixture
def pipeline(serve, is_cloud):
    pipeline = serve(site=frozen_company(12, projects=2), is_cloud=is_cloud)
    pipeline.settings |= {"extra_streams": ["worklogs", "comments", "users", "components"], "history_fields": ["*"]}
    return pipeline


def damage_one_route(pipeline, rng, routes):
    (route,) = rng.choices(routes, [8 if "search" in route or "bulk" in route else 1 for route in routes])
    seed = rng.random()

    def damage(request, answer):
        if request.route != route:
            return answer
        return replace(answer, body=json.dumps(mutated(random.Random(seed), json.loads(answer.body))))

    pipeline.jira.interfere = damage


@pytest.mark.slow
def test_damaged_json(pipeline):
    pipeline.extract(archive_responses=False)
    routes = sorted({*pipeline.routes()})

    def sync(rng):
        damage_one_route(pipeline, rng, routes)
        output = pipeline.extract(archive_responses=False)
        if not output.error and rng.random() < 0.3:
            pipeline.load(output.text)
            pipeline.state = {}

    assert_no_crash(15, sync)


@pytest.mark.slow
def test_damaged_json_in_a_verification(serve):
    pipeline = serve(site=frozen_company(12, projects=1))
    pipeline.sync()
    pipeline.transform(started=["In Progress"], min_started_coverage=0)
    pipeline.jira.requests.clear()

    def verify():
        return [list(each.lines()) for each in run.compare(pipeline.database, Settings.load(pipeline.settings), 4, 1)]

    verify()
    routes = sorted({*pipeline.routes()})

    def attempt(rng):
        damage_one_route(pipeline, rng, routes)
        verify()

    assert_no_crash(8, attempt)


def test_damaged_state(serve):
    pipeline = serve(3)
    pipeline.sync()
    sound = pipeline.state

    def sync(rng):
        state = mutated(rng, sound)
        pipeline.state = state if isinstance(state, dict) else {"bookmarks": state}
        pipeline.extract(archive_responses=False)

    assert_no_crash(40, sync)


class Parrot(socketserver.StreamRequestHandler):
    def handle(self):
        while self.rfile.readline().strip():
            pass
        self.wfile.write(self.server.answer)


@pytest.fixture
def parrot():
    """Answers each request with the bytes in its `answer`."""
    with socketserver.TCPServer(("127.0.0.1", 0), Parrot) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.settings = Settings.load({"base_url": f"http://127.0.0.1:{server.server_address[1]}", "api_token": "x"})
        yield server
        server.shutdown()


HEADERS = {
    "Content-Encoding": ["gzip", "GZIP", "br", "gzip, gzip"],
    "Content-Length": ["0", "5", "5, 6", "-1", "9" * 30],
    "Transfer-Encoding": ["chunked"],
    "Location": ["/login", "http://[", "\xff\xfe"],
    "Retry-After": ["0", "9" * 400, "Fri, 31 Dec 9999 23:59:59 -2359"],
    "Date": ["Mon, 01 Jan 0001 00:00:00 +2359", "1 Jan 99999999999999999999 00:00", "Mon, 01 Jun 2026 10:00:00 GMT"],
    "Set-Cookie": ["a=b; Max-Age=" + "9" * 400, "a=\xff\r\n b; Expires=x"],
    "X-Seraph-LoginReason": ["OK"],
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:http.cookiejar bug")  # Its way of dropping a cookie with an absurd age.
def test_damaged_http(parrot, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr(retry, "LONGEST_RETRY_AFTER_SECONDS", 0)

    def ask(rng):
        status = rng.choice([200, 200, 200, 204, 206, 301, 302, 304, 400, 401, 403, 407, 429, 500, 503, 999, "x"])
        lines = [f"HTTP/1.1 {status} Fine", "Connection: close"]
        for name in rng.sample(list(HEADERS), rng.randrange(4)):
            odd = odd_text(rng).encode(errors="replace").decode("latin-1")
            lines.append(f"{name}: {rng.choice([*HEADERS[name], odd])}")
        problem = {"errorMessages": odd_value(rng), "errors": odd_value(rng)}
        body = rng.choice(["{}", "<html>", odd_text(rng), json.dumps(problem)]).encode(errors="surrogatepass")
        body = rng.choice([body, gzip.compress(body), gzip.compress(body)[:-3]])
        parrot.answer = "\r\n".join([*lines, "", ""]).encode("latin-1") + body
        http = Http(parrot.settings, None)
        try:
            http.request("2/thing", dict, is_optional=rng.random() < 0.3)
        finally:
            http.close()

    assert_no_crash(200, ask)


@pytest.mark.slow
def test_a_gzipped_redirect_is_named(parrot):
    head = b"HTTP/1.1 302 Found\r\nLocation: /login?t=1\r\nContent-Encoding: gzip\r\n\r\n"
    parrot.answer = head + gzip.compress(b"<html>Moved</html>")
    with pytest.raises(FlowError, match="redirects 2/thing to /login, a login page"):
        Http(parrot.settings, None).request("2/thing", dict)


@pytest.mark.slow
@pytest.mark.parametrize("header", [b"", b"Content-Encoding: gzip\r\n"])
def test_an_answer_past_the_size_limit_is_refused(parrot, monkeypatch, header):
    monkeypatch.setattr(transport, "LARGEST_ANSWER_BYTES", 1000)
    body = b"{}" + b" " * 5000
    parrot.answer = b"HTTP/1.1 200 OK\r\n" + header + b"\r\n" + (gzip.compress(body) if header else body)
    with pytest.raises(FlowError, match="larger than 1,000 bytes"):
        Http(parrot.settings, None).request("2/thing", dict)
