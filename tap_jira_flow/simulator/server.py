"""Serves the simulated Jira on loopback, with optional latency and faults."""

from __future__ import annotations

import base64
import gzip
import json
import re
import ssl
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, urlsplit

from tap_jira_flow.simulator.api import Answer, Api, Request, refusal
from tap_jira_flow.simulator.site import SimulatedSite

EMAIL = "demo@example.com"
TOKEN = "not-a-real-token"
_SIGNATURES = {f"Bearer {TOKEN}", "Basic " + base64.b64encode(f"{EMAIL}:{TOKEN}".encode()).decode()}

# Sees each request with the right answer to it, and gives the answer to send.
Interference = Callable[[Request, Answer], Answer]


def dead_token(request: Request) -> Answer:
    """Jira serves a dead token as an anonymous visitor wherever it can."""
    headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}
    if request.route in {"myself", "changelog/bulkfetch"}:
        return Answer("Client must be authenticated to access this resource.", 401, headers)
    is_array = request.route in {"status", "field", "project"}
    return Answer("[]" if is_array else '{"issues":[],"values":[],"total":0}', 200, headers)


PASSING_FAULTS: dict[str, Callable[[Answer], Answer]] = {
    "throttled": lambda _: replace(refusal(429, "Slow down."), headers={"Retry-After": "0"}),
    "server error": lambda _: refusal(500, "Internal server error."),
    "outage page": lambda _: Answer("<html>Back soon</html>", 503, {"Content-Type": "text/html"}),
    "cut connection": lambda answer: replace(answer, is_cut=True),
    "broken json": lambda answer: replace(answer, body=answer.body[:-7]),
    "hollow": lambda _: Answer("{}"),
}


@dataclass(frozen=True)
class Latency:
    """Seconds for a request, and for each issue and each history entry in its answer."""

    request: float = 0
    issue: float = 0
    history: float = 0

    def of(self, answer: Answer) -> float:
        return self.request + self.issue * answer.issues + self.history * answer.histories


class DemoJira(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, site: SimulatedSite, *, is_cloud: bool = True, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = site
        self.api = Api(site, is_cloud=is_cloud)
        self.context_path = "" if is_cloud else "/jira"
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}{self.context_path}"
        self.is_public = False
        self.latency = Latency()
        self.interfere: Interference | None = None
        self.requests: list[Request] = []
        self.in_flight = 0
        self.most_in_flight = 0
        self.lock = threading.Lock()
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def __enter__(self) -> DemoJira:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def respond(self, request: Request, signature: str | None) -> Answer:
        if signature and signature not in _SIGNATURES:
            return dead_token(request)
        if not (signature or request.route == "serverInfo" or (self.is_public and request.route != "myself")):
            return replace(dead_token(request), headers={})
        answer = self.api.answer(request)
        return self.interfere(request, answer) if self.interfere else answer

    def count(self, change: int) -> None:
        with self.lock:
            self.in_flight += change
            self.most_in_flight = max(self.most_in_flight, self.in_flight)


class _Handler(BaseHTTPRequestHandler):
    server: DemoJira
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError, ssl.SSLError):  # The client was stopped.
            super().handle()

    def do_POST(self) -> None:
        began = time.monotonic()
        latency = self.server.latency
        self.server.count(+1)
        try:
            answer = self._answer()
            body = answer.body.encode()
            headers = {"Content-Type": "application/json", **answer.headers}
            if "gzip" in self.headers.get("Accept-Encoding", ""):
                body = gzip.compress(body, 1)
                headers["Content-Encoding"] = "gzip"
            due = began + latency.of(answer)
            time.sleep(max(due - time.monotonic(), 0))
        finally:
            self.server.count(-1)
        self.send_response(answer.status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if answer.is_cut else body)
        self.close_connection |= answer.is_cut

    def do_GET(self) -> None:
        self.do_POST()

    def _answer(self) -> Answer:
        url = urlsplit(self.path)
        signature = self.headers.get("Authorization")
        args: dict[str, Any] = {name: ",".join(values) for name, values in parse_qs(url.query).items()}
        args |= json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        versions = "[23]" if self.server.api.is_cloud else "2"
        path = re.fullmatch(f"{self.server.context_path}/rest/(?:api/{versions}/|(?=agile|greenhopper))(.+)", url.path)
        if not path:
            return refusal(404, "Not found.")
        request = Request(path[1], args, is_signed=bool(signature))
        self.server.requests.append(request)
        return self.server.respond(request, signature)

    def log_message(self, *_: Any) -> None:
        pass
