"""A user's Meltano project: starting one, and reading its settings when a command runs outside Meltano."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import dotenv
import yaml

from tap_jira_flow.bundled import bundled
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.options import canonical_name
from tap_jira_flow.storage import local_path

_IGNORED = ".env\n.meltano/\noutput/\n"


def project_files() -> dict[str, str]:
    copied = {name: bundled(name).read_text("utf-8") for name in ("meltano.yml", ".env.example")}
    return copied | {".gitignore": _IGNORED}


def create(folder: Path) -> dict[str, bool]:
    """Writes the files that are not there yet, and tells for each whether it did."""
    written = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in project_files().items():
            written[name] = not os.path.lexists(folder / name)
            if written[name]:
                (folder / name).write_text(content, "utf-8")
    except OSError as error:
        raise SettingError(f"Cannot write a project in {folder}: {error.strerror}.") from None
    return written


def load_dotenv() -> None:
    dotenv.load_dotenv(".env", encoding="utf-8-sig")


def plugin_config(name: str, settings: Iterable[str]) -> dict[str, Any]:
    """As Meltano ranks them: the plugin's config, then the active environment's, then variables."""
    load_dotenv()
    project = read_yaml(local_path("meltano.yml"))
    active = os.environ.get("MELTANO_ENVIRONMENT") or project.get("default_environment")
    config: dict[str, Any] = {}
    try:
        overrides = [each.get("config") or {} for each in project.get("environments") or () if each["name"] == active]
        for section in project, *overrides:
            for plugins in (section.get("plugins") or {}).values():
                for plugin in plugins or ():
                    config |= plugin.get("config") or {} if plugin["name"] == name else {}
    except (AttributeError, KeyError, TypeError):
        raise SettingError("meltano.yml is not laid out as a Meltano project.") from None
    variables = {setting: os.environ.get(f"{canonical_name(name)}_{setting}".upper()) for setting in settings}
    return resolved(config) | {setting: value for setting, value in variables.items() if value}


def resolved(config: dict[str, Any]) -> dict[str, Any]:
    """Spells the settings' names one way, and puts in the values of `$NAME` and `${NAME}`."""
    return {canonical_name(name): _expanded(value) for name, value in config.items()}


def _expanded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _expanded(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item) for item in value]
    if isinstance(value, str):
        return re.sub(r"\$\{(\w+)\}|\$([A-Z][A-Z0-9_]*)", _variable, value)
    return value


def _variable(match: re.Match[str]) -> str:
    """Inside a word, a dollar sign before the name of no variable is text, as in the password `pa$SW0rd`."""
    is_inside_text = match[2] and match.start() > 0
    return os.environ.get(match[1] or match[2], match[0] if is_inside_text else "")


def read_yaml(path: Path) -> dict[str, Any]:
    """Nothing, if there is no such file."""
    try:
        content = yaml.load(path.read_bytes(), _TextLoader) or {}
    except FileNotFoundError:
        return {}
    except yaml.MarkedYAMLError as error:  # Its own text quotes the line, which may hold a secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SettingError(f"{path} is not valid YAML at line {line}: {error.problem}.") from None
    except (OSError, yaml.YAMLError) as error:
        raise SettingError(f"Cannot read {path}: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise SettingError(f"{path} must hold a mapping of names to settings.")
    return content


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the settings' own parsers, so that the project NO is not false, nor 010 eight."""


for _kind in "bool", "int", "float", "timestamp":
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)
