"""The tap's state, kept in the data's own folder, so that the two are copied, restored and lost together."""

from __future__ import annotations

import json
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.storage import Folder

FOLDER = "_state"  # Spark and Hive pass over names with an underscore in front.
_FILE = f"{FOLDER}/sync.json"


def load(data: Folder) -> dict[str, Any]:
    if _FILE not in data.find(FOLDER, ".json"):
        return {}
    try:
        state = json.loads(data.read(_FILE))
    except ValueError:
        state = None
    if not isinstance(state, dict):
        raise SettingError(f"{data.root}/{_FILE} is not a Singer state. Restore it, or run with --full-refresh.")
    return state


def save(data: Folder, released: bytes) -> None:
    """Takes a line of the loader's, which vouches that all before it is stored."""
    if released.endswith(b"\n"):  # A killed loader can leave half of one.
        data.write(_FILE, released)
