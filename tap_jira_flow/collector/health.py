"""How the collector is doing, and the ways it tells: the alert, `/health` and `/metrics`."""

from __future__ import annotations

import json
import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import requests

from tap_jira_flow.collector.cursor import Cursor
from tap_jira_flow.errors import SettingError
from tap_jira_flow.kafka.publisher import Counts
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.collector import CollectorSettings

logger = logging.getLogger(__name__)

_METRICS = {
    "cursor_lag_seconds": "How far the cursor is behind Jira's clock.",
    "events_published_total": "Events that Kafka has acknowledged.",
    "events_dead_lettered_total": "Events written to dead_letter_path.",
    "polls_total": "Polls that have ended, well or not.",
    "polls_failed_total": "Polls that have failed.",
    "failures_in_a_row": "Polls that have failed since the last good one.",
    "standing_by": "1 while another collector holds the cursor.",
}


class Health:
    def __init__(self, settings: CollectorSettings, cursor: Cursor) -> None:
        self.events = Counts()
        self.jira_ahead_seconds = 0.0  # The cursor is in Jira's time, which need not be this machine's.
        self._settings = settings
        self._cursor = cursor
        self._polls = 0
        self._failed_polls = 0
        self._failures_in_a_row = 0
        self._is_standing_by = False
        self._has_alerted = False

    def note_success(self) -> None:
        self._polls += 1
        self._note_working(is_standing_by=False)

    def note_standing_by(self) -> None:
        self._note_working(is_standing_by=True)

    def note_failure(self, cause: str) -> None:
        self._polls += 1
        self._failed_polls += 1
        self._failures_in_a_row += 1
        self._is_standing_by = False
        if self.is_failing and not self._has_alerted:
            text = f"The Jira collector has failed {self._failures_in_a_row} polls in a row, and keeps trying. {cause}"
            self._has_alerted = self.alert(text)

    def _note_working(self, *, is_standing_by: bool) -> None:
        self._failures_in_a_row = 0
        self._is_standing_by = is_standing_by
        if self._has_alerted:
            self._has_alerted = False
            self.alert("The Jira collector is working again.")

    def alert(self, text: str) -> bool:
        """False if the webhook did not take it."""
        try:
            if self._settings.alert_webhook_url:
                requests.post(self._settings.alert_webhook_url, json={"text": text}, timeout=10).raise_for_status()
        except requests.RequestException as error:  # Its text quotes the URL, which is a secret.
            logger.error("The alert did not reach alert_webhook_url (%s).", type(error).__name__)
            return False
        return True

    @property
    def is_failing(self) -> bool:
        return self._failures_in_a_row >= self._settings.alert_after_failures

    @property
    def status(self) -> str:
        if self.is_failing:
            return "failing"
        return "standing by" if self._is_standing_by else "ok"

    def figures(self) -> dict[str, float | None]:
        return {
            "cursor_lag_seconds": self._lag_seconds(),
            "events_published_total": self.events.published,
            "events_dead_lettered_total": self.events.dead_lettered,
            "polls_total": self._polls,
            "polls_failed_total": self._failed_polls,
            "failures_in_a_row": self._failures_in_a_row,
            "standing_by": int(self._is_standing_by),
        }

    def _lag_seconds(self) -> float | None:
        try:
            watermark = inputs.instant(self._cursor.watermark)
        except ValueError:  # None has been read yet, or it was mistyped.
            return None
        return round(max(time.time() + self.jira_ahead_seconds - watermark.timestamp(), 0), 3)


@contextmanager
def serving(health: Health, settings: CollectorSettings) -> Iterator[None]:
    if not settings.health_port:
        yield
        return
    try:
        server = _Server(settings.health_host, settings.health_port, health)
    except OSError as error:
        address = f"{settings.health_host}:{settings.health_port}"
        raise SettingError(f"Cannot listen on {address} (health_host, health_port): {error.strerror}.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        try:
            yield
        finally:
            server.shutdown()


class _Server(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, health: Health) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.health = health
        super().__init__((host, port), _Handler)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10  # A client that says nothing keeps no thread.

    def handle(self) -> None:
        with suppress(ConnectionError):  # A probe gave up.
            super().handle()

    def do_GET(self) -> None:
        health = self.server.health
        path = self.path.partition("?")[0].rstrip("/")
        if path == "/health":
            body = json.dumps({"status": health.status, **health.figures()})
            self._answer(503 if health.is_failing else 200, "application/json", body)
        elif path == "/metrics":
            self._answer(200, "text/plain; version=0.0.4", _prometheus_text(health.figures()))
        else:
            self._answer(404, "text/plain", "There are /health and /metrics.\n")

    def do_HEAD(self) -> None:
        self.do_GET()

    def _answer(self, status: int, content_type: str, body: str) -> None:
        content = body.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """Probes come every few seconds, and would drown the log."""


def _prometheus_text(figures: dict[str, float | None]) -> str:
    lines = []
    for figure, value in figures.items():
        if value is not None:
            name = f"jira_collector_{figure}"
            kind = "counter" if figure.endswith("_total") else "gauge"
            lines += [f"# HELP {name} {_METRICS[figure]}", f"# TYPE {name} {kind}", f"{name} {value}"]
    return "\n".join(lines) + "\n"
