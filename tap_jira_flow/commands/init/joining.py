"""Adds plugins to a Meltano project in files of their own. Its meltano.yml gains only their paths."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path

import click
import yaml

from tap_jira_flow.bundled import bundled
from tap_jira_flow.commands.init.folder import write_base_plugins, write_file
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import meltano, project
from tap_jira_flow.settings.paths import JOINED_CHOICES, local_path

_KAFKA = "plugins/jira-flow/kafka.yml"
_PLUGIN_FILES = "plugins/jira-flow/*.yml"
# From here on, the template speaks for the whole project. An orchestrator would also start a schedule unasked.
_END_OF_CHOICES = "\n# Meltano only lists schedules."
_DATA = "output/data"


def is_needed() -> bool:
    return local_path("meltano.yml").is_file() and not meltano.has_jira_flow(project.meltano_files())


def refuse_other_credentials(folder: Path, variables: Mapping[str, str]) -> None:
    """Another plugin may depend on those in .env, and the next sync would sign in with them."""
    kept = project.read_dotenv(folder / ".env")
    for name, value in variables.items():
        if kept.get(name) and kept[name] != value:
            raise SettingError(f"{folder / '.env'} has another {name}. Use that one, or rename it there.")


def join(folder: Path, template: str) -> str:
    """Gives the file of the user's choices."""
    if os.path.lexists(folder / JOINED_CHOICES):
        raise SettingError(
            f"{folder / JOINED_CHOICES} is in the way. Move it, or list it under include_paths in meltano.yml."
        )
    choices = _with_free_names(template.partition(_END_OF_CHOICES)[0])
    if (folder / _DATA).exists() or _DATA in str(project.meltano_files()):
        click.echo(f"The project uses {_DATA} already, so Jira's data goes to output/jira-data.")
        choices = choices.replace(f": {_DATA}", ": output/jira-data")
    renew(folder)
    write_file(folder / JOINED_CHOICES, choices)
    click.echo(f"Wrote {folder / JOINED_CHOICES}")
    _include(folder / "meltano.yml", JOINED_CHOICES)
    return JOINED_CHOICES


def renew(folder: Path) -> None:
    _include(folder / "meltano.yml", _PLUGIN_FILES)
    write_base_plugins(folder)
    click.echo(f"Wrote {folder / project.BASE_PLUGINS}")


def add_kafka(folder: Path) -> None:
    if os.path.lexists(folder / _KAFKA) or "tap-jira-flow-events" in _taken_names():
        click.echo("The project has the Kafka loader already.")
        return
    write_file(folder / _KAFKA, _with_free_names(bundled(_KAFKA).read_text("utf-8")))
    click.echo(f"Wrote {folder / _KAFKA}")


def _taken_names() -> set[str]:
    return meltano.names_in(project.meltano_files())


def _with_free_names(text: str) -> str:
    taken = _taken_names()
    for name in sorted(taken & meltano.names_in([yaml.safe_load(text)])):
        is_loader = name.startswith("target-")
        free = meltano.second_name(name) if is_loader else f"{name}-jira"
        if free in taken:
            raise SettingError(f"The project has both {name} and {free}. Rename one of them.")
        click.echo(f"The project has its own {name}, so the one for Jira is named {free}.")
        before = "(name:|tap-jira-flow[a-z-]*)" if is_loader else "(name:|meltano run)"
        text = re.sub(rf"{before} {name}(?![\w-])", rf"\1 {free}", text)
    return text


def _include(meltano_yml: Path, pattern: str) -> None:
    before = project.read_yaml(meltano_yml)
    patterns = before.get("include_paths") or []
    if pattern in patterns:
        return
    text = _with_include(meltano_yml.read_bytes().decode(), pattern)
    try:
        is_right = yaml.safe_load(text)["include_paths"] == [pattern, *patterns]
    except yaml.YAMLError:
        is_right = False
    if not is_right:
        raise SettingError(f"Add {pattern} to include_paths in {meltano_yml}, and run this again.")
    meltano_yml.write_bytes(text.encode())  # In place, so that its owner and permissions stay.
    click.echo(f"Added {pattern} to include_paths in {meltano_yml}")


def _with_include(text: str, pattern: str) -> str:
    """Edits the text, since a YAML writer would lay the whole file out anew."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text if text.endswith("\n") else text + newline
    document = yaml.compose(text, yaml.SafeLoader)
    listed = next((value for key, value in (document.value if document else ()) if key.value == "include_paths"), None)
    if listed is None:
        return f"{text}include_paths:{newline}- {pattern}{newline}"
    start = listed.start_mark.index
    if text[start] == "[":
        return f"{text[: start + 1]}{pattern}, {text[start + 1 :]}"
    if text[start] == "-":
        return f"{text[:start]}- {pattern}{newline}{' ' * listed.start_mark.column}{text[start:]}"
    return f"{text[:start]} [{pattern}]{text[listed.end_mark.index :]}"
