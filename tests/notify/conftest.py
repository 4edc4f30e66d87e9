"""A mail server and a webhook, both on loopback."""

import email
import email.policy
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from aiosmtpd.controller import Controller


class Webhook(ThreadingHTTPServer):
    """Keeps each JSON body in `received`, and answers as Slack does, with `status`. None is no answer at all."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Post)
        self.received = []
        self.status = 200
        self.answer = b"ok"
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/hook-secret"
        self.address = self.url.replace("http", "json")


class _Post(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.status is None:
            self.server.closing.wait()
            return
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.answer if self.server.status == 200 else f"No hook at {self.path}".encode())

    def log_message(self, *_):
        pass


class Mailbox:
    """Keeps each mail in `received`, and answers with `reply`."""

    def __init__(self, port):
        self.received = []
        self.reply = "250 OK"
        self.address = f"mailto://127.0.0.1:{port}?from=flow@example.com&to=lead@example.com"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.reply


@pytest.fixture
def webhook():
    with Webhook() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def mailbox():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    box = Mailbox(port)
    server = Controller(box, hostname="127.0.0.1", port=port, server_hostname="localhost")
    server.start()
    yield box
    server.stop()
