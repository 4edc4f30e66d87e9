"""Drives Mozilla's own Firefox by WebDriver BiDi. Playwright needs a patched one, which no distribution packages."""

import itertools
import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from harness import free_port, require, wait_for

ENTER, ESCAPE, HOME = "\ue007", "\ue00c", "\ue011"


@contextmanager
def launched(folder):
    """It can look up no host, and keeps its profile and its downloads in `folder`."""
    program = shutil.which("firefox-esr") or require("firefox")
    client = pytest.importorskip("websockets.sync.client")
    preferences = {"network.dns.disabled": True, "browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (folder / "user.js").write_text("".join(lines))
    port = free_port()
    command = [program, "--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for((folder / "WebDriverBiDiServer.json").exists)
            with client.connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket, folder)
        finally:
            process.terminate()


class Firefox:
    """One tab. `errors` collects what its pages throw or log as errors."""

    def __init__(self, socket, downloads):
        self.downloads = downloads
        self.errors = []
        self._socket = socket
        self._ids = itertools.count(1)
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def open(self, url, width):
        self._send("browsingContext.navigate", context=self._tab, url="about:blank", wait="complete")
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": 900})
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        self.wait_for("main")

    def evaluate(self, function, argument=None):
        expression = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        reply = self._send("script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def text(self, selector):
        """None if there is no such element."""
        return self.evaluate("(selector) => document.querySelector(selector)?.textContent", selector)

    def wait_for(self, selector):
        wait_for(lambda: self.text(selector) is not None)

    def click(self, selector):
        self.wait_for(selector)
        locator = {"type": "css", "value": selector}
        node = self._send("browsingContext.locateNodes", context=self._tab, locator=locator)["nodes"][0]
        self.evaluate("(selector) => document.querySelector(selector).scrollIntoView({ block: 'center' })", selector)
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": {"type": "element", "element": node}}
        self._perform("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def press(self, key):
        self._perform("key", [{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(timeout=120))).get("id") != number:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
