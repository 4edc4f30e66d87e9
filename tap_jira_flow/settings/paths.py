"""Where a path in a setting leads."""

from __future__ import annotations

import os
from pathlib import Path

JOINED_CHOICES = "jira-flow.yml"


def local_path(location: str) -> Path:
    """Meltano runs plugins in the user's current folder but keeps one state, so paths start at the project's root."""
    return Path(os.environ.get("MELTANO_PROJECT_ROOT", ""), Path(location).expanduser())


def choices_file() -> str:
    """For messages. In a Meltano project that `init` has joined, the settings have a file of their own."""
    return JOINED_CHOICES if local_path(JOINED_CHOICES).is_file() else "meltano.yml"
