"""The settings of one sync: those that Meltano would give the three plugins, checked before anything runs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.commands.sync import state
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs, project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.meltano import Plugin
from tap_jira_flow.settings.parquet import ParquetSettings
from tap_jira_flow.settings.paths import choices_file
from tap_jira_flow.settings.tap import SDK_OPTIONS, Settings
from tap_jira_flow.store.folder import Folder

_TAP_DEFAULT = ["*.*", "!raw_events.*"]  # What the tap does without a catalog.
_MELTANO_ONLY = ("catalog", "metadata", "schema", "select_filter", "state")


@dataclass(frozen=True)
class Job:
    tap_config: dict[str, Any]
    tap_variables: dict[str, str]
    select: list[str] | None
    loader_variables: dict[str, str]
    definitions: Definitions
    data: Folder
    state_file: str


def make_job(
    definitions: Definitions, tap_config: dict[str, Any] | None, project_keys: list[str], *, is_data_given: bool
) -> Job:
    """`tap_config` and `project_keys` stand in for those of meltano.yml. So does a given `data` for the loader's."""
    tap = project.read_plugin("tap-jira-flow", [*Settings.options(), *SDK_OPTIONS])
    loader = project.read_plugin("target-parquet", ParquetSettings.options())
    config = _with_sdk_values(tap.config) if tap_config is None else tap_config
    if project_keys:
        config["project_keys"] = project_keys
    if not (config.get("project_keys") or config.get("jql") or config.get("replay")):
        raise SettingError(f"Say which projects to read: run jira-flow init, or set project_keys in {choices_file()}.")
    definitions.in_force()
    definitions.window()
    data = Folder(definitions.data, "--data")
    if not is_data_given:
        _require_one_folder(data, loader)
    os.environ.update(loader.variables)  # The state goes to the loader's store, which may need its credentials.
    return Job(config, tap.variables, _select(tap), loader.variables, definitions, data, state.file_for(config))


def _with_sdk_values(config: dict[str, Any]) -> dict[str, Any]:
    """The SDK takes no text for an object or a number, and a variable holds nothing else."""
    parsers: dict[str, Any] = {"object": inputs.mapping, "boolean": inputs.boolean, "integer": inputs.integer(0, 10**6)}
    parsed = dict(config)
    for name in config.keys() & SDK_OPTIONS.keys():
        try:
            parsed[name] = parsers.get(SDK_OPTIONS[name].kind, str)(config[name])
        except ValueError as error:
            raise SettingError(f"{name}: {error}.") from None
    return parsed


def _require_one_folder(data: Folder, loader: Plugin) -> None:
    if not (loader.entry or loader.config):
        return
    destination = Folder(ParquetSettings.load(loader.config).destination_path, "destination_path")
    if os.path.normpath(destination.root) != os.path.normpath(data.root):
        raise SettingError(
            f"The loader would write to {destination.root} (destination_path), but the transform would read"
            f" {data.root} (data). Make the two the same."
        )


def _select(tap: Plugin) -> list[str] | None:
    extras = {name: tap.variables.get(f"TAP_JIRA_FLOW__{name.upper()}") for name in ("select", *_MELTANO_ONLY)}
    extras = {name: value or tap.entry.get(name) for name, value in extras.items()}
    for name in _MELTANO_ONLY:
        if extras[name]:
            raise SettingError(f"tap-jira-flow has {name} in {choices_file()}, which needs Meltano: meltano run flow")
    try:
        patterns = list(inputs.names(extras["select"]))
    except ValueError as error:
        raise SettingError(f"select: {error}.") from None
    return None if patterns in ([], _TAP_DEFAULT) else patterns
