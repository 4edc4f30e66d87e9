"""Reads the files in which users keep settings: meltano.yml, .env and sources.yaml."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import dotenv
import yaml

from tap_jira_flow.bundled import bundled
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import meltano, placement
from tap_jira_flow.settings.options import canonical_name
from tap_jira_flow.settings.paths import choices_file, local_path

BASE_PLUGINS = "plugins/jira-flow/base.yml"
_IGNORED = ".env\n.meltano/\noutput/\n"


def project_files() -> dict[str, str]:
    copied = {name: bundled(name).read_text("utf-8") for name in ("meltano.yml", BASE_PLUGINS, ".env.example")}
    return copied | {".gitignore": _IGNORED}


def enter() -> None:
    """From a folder below a project, paths and settings are still the project's, as they are under Meltano."""
    for folder in Path.cwd(), *Path.cwd().parents:
        file = folder / "meltano.yml"
        if file.is_file():
            if folder != Path.cwd() and b"jira-flow" in file.read_bytes():
                os.environ.setdefault("MELTANO_PROJECT_ROOT", str(folder))
            return


def load_dotenv() -> None:
    path = local_path(".env")
    with _as_utf_8(path):
        dotenv.load_dotenv(path, encoding="utf-8-sig")


def read_dotenv(path: Path) -> dict[str, str]:
    with _as_utf_8(path):
        values = dotenv.dotenv_values(path, encoding="utf-8-sig")
    return {name: value for name, value in values.items() if value is not None}


@contextmanager
def _as_utf_8(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise SettingError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def plugin_config(name: str, settings: Collection[str]) -> dict[str, Any]:
    """For a command that does the plugin's work itself, and so also takes on the plugin's variables."""
    plugin = read_plugin(name, settings)
    os.environ.update(plugin.variables)
    return plugin.config


def read_plugin(name: str, settings: Collection[str]) -> meltano.Plugin:
    try:
        project = meltano.Project(meltano_files(), dict(os.environ), read_dotenv(local_path(".env")))
        name = project.name_of(name)
        running = project.running_as(name)
        plugin = project.plugin(running or name, settings)
        placement.refuse_misplaced(project)
    except (AttributeError, KeyError, TypeError):
        raise SettingError(f"{choices_file()} is not laid out as a Meltano project. Check its indentation.") from None
    if not running:
        _refuse_stored_settings(name)
        return plugin
    # Meltano has put each value into a variable, except for a mapping. Unknown names stay, to be reported.
    config = {key: value for key, value in plugin.config.items() if key not in settings or isinstance(value, dict)}
    config |= meltano.settings_in(os.environ, name, settings)
    return meltano.Plugin(config, dict(os.environ), plugin.entry)


def read_despite_mistakes(name: str, settings: Collection[str]) -> meltano.Plugin:
    """For an alert, which may be about those mistakes. A file that cannot be read counts as empty."""
    variables = {}
    with suppress(SettingError, OSError):
        variables = read_dotenv(local_path(".env"))
    with suppress(SettingError, AttributeError, KeyError, TypeError):
        return meltano.Project(meltano_files(), dict(os.environ), variables).plugin(name, settings)
    return meltano.Project([{}], dict(os.environ), variables).plugin(name, settings)


def meltano_files() -> list[dict[str, Any]]:
    """What meltano.yml holds, and then each file that it includes."""
    path = local_path("meltano.yml")
    main = read_yaml(path, _MeltanoLoader)
    included = {match for pattern in main.get("include_paths") or () for match in path.parent.glob(pattern)}
    return [main, *(read_yaml(each, _MeltanoLoader) for each in sorted(included - {path}))]


def _refuse_stored_settings(plugin: str) -> None:
    path = local_path(".meltano/meltano.db").absolute()
    if not path.is_file():
        return
    import sqlite3  # Only a project that Meltano has run needs it.

    query = "select name from plugin_settings where enabled and namespace like ?"
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        stored = [name for (name,) in database.execute(query, [f"%.{plugin}.default"])]
        if stored:
            raise SettingError(
                f"{stored[0]} of {plugin} is kept in Meltano's own database, which jira-flow does not read."
                f" Move it to {choices_file()} or .env."
            )


def resolved(config: dict[str, Any]) -> dict[str, Any]:
    """For sources.yaml: spells the settings' names one way, and puts in the values of `$NAME` and `${NAME}`."""
    return {canonical_name(name): meltano.with_variables(value, _value_of) for name, value in config.items()}


def _value_of(match: re.Match[str]) -> str:
    """Inside a word, a dollar sign before the name of no variable is text, as in the password `pa$SW0rd`."""
    is_inside_text = match["bare"] and match.start("variable") > 0
    if_unset = match["variable"] if is_inside_text else ""
    return match["backslash"] + os.environ.get(match["in_braces"] or match["bare"], if_unset)


def read_yaml(path: Path, loader: type[yaml.SafeLoader] | None = None) -> dict[str, Any]:
    """Nothing, if there is no such file."""
    try:
        content = _parsed(path.read_bytes(), cast(Any, loader or _TextLoader)) or {}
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


@lru_cache(maxsize=8)
def _parsed(content: bytes, loader: Any) -> Any:
    """A command reads meltano.yml once for each plugin."""
    return yaml.load(content, loader)


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the settings' own parsers, so that the project NO is not false, nor 010 eight."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would silently take the last of two entries with one name."""
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is there twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _kind in "bool", "int", "float", "timestamp":
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value)


class _MeltanoLoader(_TextLoader):
    """Also gives the truth values and plain numbers of YAML 1.2, which Meltano hands to a Singer plugin as such."""


def _typed(_: yaml.SafeLoader, node: yaml.ScalarNode) -> Any:
    text = node.value
    is_typed = re.fullmatch(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", text, re.IGNORECASE)
    return json.loads(text.lower()) if is_typed else text


for _kind in "bool", "int", "float":
    _MeltanoLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", _typed)
