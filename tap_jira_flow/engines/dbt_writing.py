"""Writes files into a dbt project, which may be the user's own."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from tap_jira_flow.errors import SettingError

_MARK = "Written by jira-flow dbt, and replaced whenever that runs."
_MARKED = {".sql": f"{{# {_MARK} #}}\n", ".yml": f"# {_MARK}\n"}


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    """Marks each file as ours. It writes none if a file of the user's is in the way."""
    files = {folder / name: text for name, text in texts.items()}
    with explained(folder):
        for path in sorted(files):
            if os.path.lexists(path) and not is_marked(path):
                raise SettingError(f"{path} was not written by jira-flow dbt, so it is left alone. Move it away.")
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_MARKED[path.suffix] + text, "utf-8")


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SettingError(f"Cannot write a dbt project in {folder}: {error.strerror}.") from None


def is_marked(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes().partition(b"\n")[0]


def as_text(text: str) -> str:
    """So that Jinja prints it, and runs none of it."""
    return re.sub(r"\{(?=[{%#])", '{{ "{" }}', text)


def as_yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump({"version": 2, **content}, sort_keys=False, allow_unicode=True, width=120)
