"""Sends one alert when a scheduled job starts to fail, and one when it works again."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings import project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.notify import notify_despite_mistakes
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.store.folder import Folder

logger = logging.getLogger(__name__)


class StillRunningError(FlowError):
    """An earlier run is at work, and will tell how it ends."""


class Alarm:
    """Made before the job runs. It works however wrong the job's settings are, since that is a failure to tell of."""

    def __init__(self, command: str, data: str | None = None) -> None:
        self.tap_config: Mapping[str, Any] = {}  # What flags put in place of the project's.
        self._command = command
        # A path on the command line starts in the current folder, even if the project's root is above it.
        self._data = data if not data or "://" in data else str(local_path(data.strip()).absolute())
        # Only what is known without reading a file, so that it is the same before and after a mistake is mended.
        job = [command, self._data, os.environ.get("JIRA_FLOW_DATA"), os.environ.get("MELTANO_ENVIRONMENT")]
        self._job_id = hashlib.sha256(json.dumps(job).encode()).hexdigest()[:12]

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            yield
        except StillRunningError:
            raise
        except (FlowError, OSError) as error:
            self.note(str(error))
            raise
        except SystemExit:
            self.note("It was stopped by a signal, as at a scheduler's time limit.")
            raise
        except Exception as error:  # Its text might hold a secret.
            self.note(f"The log tells of an unforeseen {type(error).__name__}.")
            raise
        self.note(None)

    def note(self, cause: str | None) -> None:
        """No cause means that the job has worked."""
        project.enter()
        addresses = notify_despite_mistakes()
        if not addresses:
            return
        from tap_jira_flow.notify import alerts

        has_failed = cause is not None
        title = f"{self._command} {'has failed' if has_failed else 'is working again'}{self._scope()}"
        where = f"It runs in {local_path('').absolute()} on {socket.gethostname()}."
        message = alerts.alert(title, cause or "", where)
        folders = self._marker_folders()
        for place, receiver in enumerate(alerts.receivers(addresses), 1):
            marker = f"_state/alerted-{self._job_id}-{place}"
            is_alerted = _take(marker, folders)
            if is_alerted != has_failed and alerts.tell(receiver, message):
                is_alerted = has_failed
            if is_alerted:
                _put(marker, folders)

    def _scope(self) -> str:
        tap = project.read_despite_mistakes("tap-jira-flow", ["base_url", "project_keys"])
        config = {"base_url": tap.variables.get("JIRA_BASE_URL"), **tap.config, **self.tap_config}
        parts = []
        with suppress(FlowError):
            parts.append((Settings.load_one("base_url", config) or "").partition("://")[2])
        with suppress(FlowError):
            parts.append(", ".join(Settings.load_one("project_keys", config) or ()))
        return "".join(f" - {part}" for part in parts if part)

    def _marker_folders(self) -> list[Folder]:
        """The data's folder outlives a container's disk. The local one serves when that is the thing that fails."""
        plugin = project.read_despite_mistakes("jira-flow", ["data"])
        os.environ.update(plugin.variables)  # The store may need its credentials.
        folders = [Folder("output", "output")]
        with suppress(FlowError):
            folders.append(Folder(self._data or Definitions.load_one("data", plugin.config), "data"))
        return folders


def _take(marker: str, folders: list[Folder]) -> bool:
    """One that cannot be removed counts as none, or it would silence every later failure."""
    was_there = False
    for folder in folders:
        with suppress(FlowError):
            if folder.has(marker):
                folder.remove(marker)
                was_there = True
    return was_there


def _put(marker: str, folders: list[Folder]) -> None:
    for folder in folders:
        try:
            folder.write(marker, b"")
        except FlowError as error:
            logger.warning("The alert may be sent again. %s", error)
