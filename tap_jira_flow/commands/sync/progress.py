"""Turns the log of the tap and the loader into a progress bar, their warnings, and the cause of a failure."""

from __future__ import annotations

import logging
import shutil
import sys
import threading
from typing import IO

from tap_jira_flow.commands.sync.log import Entry, read_entry

_NEWS_LOGGERS = "tap_jira_flow.sync."  # They say what is read, and why.
_BAR_WIDTH = 24


class ProgressLine:
    """Off a terminal there is no bar, but a line from time to time."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._lock = threading.Lock()
        self._status = ""
        self.interval_seconds = 0.2 if self._is_terminal else 10.0

    def show(self, status: str) -> None:
        """On a terminal, until the next one."""
        with self._lock:
            self._draw(status)

    def say(self, line: str) -> None:
        with self._lock:
            status = self._status
            self._draw("")
            print(line, file=sys.stderr, flush=True)
            self._draw(status)

    def follow(self, log: IO[bytes]) -> str | None:
        """Reads a process's log to its end, and gives the cause of its failure if it names one."""
        cause = None
        for line in log:
            entry = read_entry(line)
            if entry is None:
                self.say(line.decode(errors="replace").rstrip())
            elif entry.cause is not None:
                cause = entry.cause
            elif entry.level == logging.WARNING:
                self.say(f"Warning: {entry.message}")
            elif entry.done is not None and self._is_terminal:
                self.show(_bar(entry))
            elif entry.logger.startswith(_NEWS_LOGGERS):
                self.say(entry.message)
        return cause

    def _draw(self, status: str) -> None:
        if self._is_terminal:
            status = status[: shutil.get_terminal_size().columns - 1]
            print(f"\r{' ' * len(self._status)}\r{status}", end="", file=sys.stderr, flush=True)
            self._status = status


def _bar(entry: Entry) -> str:
    filled = _BAR_WIDTH * entry.done // entry.total if entry.done and entry.total else 0
    return f"[{'#' * filled:-<{_BAR_WIDTH}}] {entry.message}"
