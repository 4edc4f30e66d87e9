"""Works out a plugin's settings and variables as Meltano 4 does, so that a direct command agrees with it."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.options import canonical_name

logger = logging.getLogger(__name__)

Section = Mapping[str, Any]
Variables = Mapping[str, str]

# `$NAME` or `${name}`. A backslash in front makes it text.
_VARIABLE = re.compile(r"(?P<backslash>\\?)(?P<variable>\$\{(?P<in_braces>\w+)\}|\$(?P<bare>[A-Z][A-Z0-9_]*))")


@dataclass(frozen=True)
class Plugin:
    config: dict[str, Any]
    variables: dict[str, str]  # The whole environment of its process.
    entry: dict[str, Any]  # What else its entries in meltano.yml say, such as `select`.


@dataclass(frozen=True)
class Project:
    files: Sequence[Section]  # meltano.yml, then those that it includes.
    shell: Variables
    dotenv: Variables

    def plugin(self, name: str, settings: Collection[str]) -> Plugin:
        """Variables outrank the active environment's config, then comes the plugin's own, then its parent's."""
        entry: dict[str, Any] = {}
        config: dict[str, Any] = {}
        visible = {**self.shell, **_variables(self.files[0])}
        for ancestor in self._lineage(name):
            own, in_environment = self.entries(ancestor)
            visible |= _variables(own)
            visible |= _expanded(_variables(self._environment), visible)
            visible |= _variables(in_environment)
            known = {**self.dotenv, **visible}
            config = _merged(config, _config(own, known, settings))
            config = _merged(config, _config(in_environment, known, settings))
            config |= settings_in(known, ancestor, settings)
            entry |= {**own, **in_environment}
        return Plugin(config, self._process_variables(visible, own, in_environment), entry)

    def entries(self, name: str) -> tuple[Section, Section]:
        """The plugin's own entry, and its entry in the active environment."""
        own = _named(_plugins(self.files), name)
        in_environment = _named(_plugins([self._environment.get("config") or {}]), name)
        return own, in_environment

    def name_of(self, plugin: str) -> str:
        """A loader has its second name where the first is taken by a plugin of the user's own."""
        return second_name(plugin) if _named(_plugins(self.files), second_name(plugin)) else plugin

    def running_as(self, name: str) -> str | None:
        """If Meltano started this process as that plugin, or as one that inherits from it: the name that it used."""
        running = self.shell.get("MELTANO_UTILITY_NAME")
        return running if running and name in self._lineage(running) else None

    @property
    def _environment(self) -> Section:
        name = {**self.dotenv, **self.shell}.get("MELTANO_ENVIRONMENT")
        if not name and "MELTANO_UTILITY_NAME" in self.shell:  # Meltano was told to use none.
            return {}
        name = name or self.files[0].get("default_environment")
        if not name or name.lower() == "null":
            return {}
        environment = _named([each for file in self.files for each in file.get("environments") or ()], name)
        if not environment and self.files[0]:
            raise SettingError(f"meltano.yml has no environment {name} (MELTANO_ENVIRONMENT or default_environment).")
        return environment

    def _lineage(self, name: str) -> list[str]:
        """The plugin's ancestors, the oldest first, and itself."""
        lineage = [name]
        while True:
            parent = _named(_plugins(self.files), lineage[0]).get("inherit_from")
            if not parent or parent in lineage:
                return lineage
            lineage.insert(0, parent)

    def _process_variables(self, visible: Variables, own: Section, in_environment: Section) -> dict[str, str]:
        """For the process, Meltano expands each `env:` block once more, with only the block before it in view."""
        of_project = {**self.shell, **_expanded(_variables(self.files[0]), self.shell), **self.dotenv}
        of_environment = _expanded(_variables(self._environment), of_project)
        of_plugin = _expanded(_variables(own), of_environment)
        of_plugin_in_environment = _expanded(_variables(in_environment), of_plugin)
        return {**self.dotenv, **visible, **of_plugin, **of_environment, **of_plugin_in_environment}


def second_name(loader: str) -> str:
    return loader.replace("target-", "target-jira-flow-")


def names_in(files: Sequence[Section]) -> set[str]:
    """Those of plugins, mappings and jobs, among all of which `meltano run` looks a word up."""
    mappings = [mapping for plugin in _plugins(files) for mapping in plugin.get("mappings") or ()]
    jobs = [job for file in files for job in file.get("jobs") or ()]
    return {entry["name"] for entry in (*_plugins(files), *mappings, *jobs)}


def has_jira_flow(files: Sequence[Section]) -> bool:
    return any(plugin["name"] in {"jira-flow", "tap-jira-flow"} for plugin in _plugins(files))


def variable_name(plugin: str, setting: str) -> str:
    return f"{canonical_name(plugin)}_{setting}".upper()


def settings_in(variables: Variables, plugin: str, settings: Iterable[str]) -> dict[str, str]:
    names = {setting: variable_name(plugin, setting) for setting in settings}
    return {setting: variables[name] for setting, name in names.items() if name in variables}


def escaped(text: str) -> str:
    """The spelling in meltano.yml that Meltano reads as `text`."""
    return _VARIABLE.sub(r"\g<backslash>\\\g<variable>", text)


def _plugins(sections: Iterable[Section]) -> list[Section]:
    groups = [group for section in sections for group in (section.get("plugins") or {}).values()]
    return [plugin for group in groups for plugin in group or ()]


def _named(entries: Iterable[Section], name: str) -> Section:
    return next((entry for entry in entries if entry["name"] == name), {})


def _variables(section: Section) -> dict[str, str]:
    return {name: str(value) for name, value in (section.get("env") or {}).items() if value is not None}


def _config(entry: Section, variables: Variables, settings: Collection[str]) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for key, typed in (entry.get("config") or {}).items():
        if typed is None:
            continue
        name, *inner_names = str(key).split(".")
        value = _expanded(typed, variables)
        if typed and not value and canonical_name(name) in settings:
            logger.warning("The setting %s names only variables that are not set, so its default applies.", name)
        for inner_name in reversed(inner_names):
            value = {inner_name: value}
        config = _merged(config, {canonical_name(name): value})
    return config


def _merged(lower: Section, higher: Section) -> dict[str, Any]:
    merged = {**lower, **higher}
    for name in lower.keys() & higher.keys():
        if isinstance(lower[name], dict) and isinstance(higher[name], dict):
            merged[name] = _merged(lower[name], higher[name])
    return merged


def _expanded(value: Any, variables: Variables) -> Any:
    def replacement(match: re.Match[str]) -> str:
        if match["backslash"]:
            return match["variable"]
        return variables.get(match["in_braces"] or match["bare"], "")

    return with_variables(value, replacement)


def with_variables(value: Any, replacement: Callable[[re.Match[str]], str]) -> Any:
    """Replaces each variable in the texts of `value`, at any depth."""
    if isinstance(value, dict):
        return {name: with_variables(item, replacement) for name, item in value.items()}
    if isinstance(value, list):
        return [with_variables(item, replacement) for item in value]
    return _VARIABLE.sub(replacement, value) if isinstance(value, str) else value
