"""Writes each setting's one declaration into plugins/, hub/ and docs/settings.md."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from tap_jira_flow.settings.addresses import NotifySettings
from tap_jira_flow.settings.collector import CollectorSettings
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.kafka import SECRET_CLIENT_SETTINGS, KafkaSettings
from tap_jira_flow.settings.options import Option
from tap_jira_flow.settings.parquet import ParquetSettings
from tap_jira_flow.settings.project import BASE_PLUGINS
from tap_jira_flow.settings.tables import TablesSettings
from tap_jira_flow.settings.tap import MAP_OPTIONS, SDK_OPTIONS, Settings

ROOT = Path(__file__).parent.parent
PLUGINS = {
    "tap-jira-flow": Settings.options() | SDK_OPTIONS,
    "tap-jira-flow-tables": TablesSettings.options() | MAP_OPTIONS,
    "target-parquet": ParquetSettings.options(),
    "target-kafka": KafkaSettings.options(),
    "jira-flow": Definitions.options() | NotifySettings.options(),
}
SECTIONS = {
    "The tap": Settings.options(),
    "The Parquet loader": ParquetSettings.options(),
    "The transform and the report": Definitions.options(),
    "The tap of the finished tables": TablesSettings.options(),
    "Digests and alerts": NotifySettings.options(),
    "The Kafka loader": KafkaSettings.options(),
    "The collector": CollectorSettings.options(),
}
_ACRONYMS = {"Api": "API", "Ca": "CA", "Http": "HTTP", "Id": "ID", "Jql": "JQL", "Oauth": "OAuth", "Url": "URL"}


def generated_files() -> dict[Path, str]:
    files = {ROOT / f"hub/{plugin}.yml": _hub_definition(plugin) for plugin in PLUGINS}
    return files | {ROOT / BASE_PLUGINS: _base_plugins(), ROOT / "docs/settings.md": _manual()}


def _meltano_kind(name: str, option: Option) -> str:
    if name == "project_keys":  # Meltano insists on JSON for an array, and keys may be typed with commas.
        return "string"
    if option.kind == "number":  # Meltano crashes on a decimal that comes from a variable.
        return "string"
    return option.kind


def _base_plugins() -> str:
    text = (ROOT / BASE_PLUGINS).read_text("utf-8")
    # Meltano passes on whatever a utility has set, but insists on JSON for a declared list. A secret must be declared.
    for plugin, options in (PLUGINS | {"jira-flow": NotifySettings.options()}).items():
        lines = "".join(_meltano_line(name, option) for name, option in options.items())
        for name, aliases in _nested_secrets(plugin).items():
            lines += f"    - {{name: {name}, sensitive: true, aliases: [{', '.join(aliases)}]}}\n"
        text = _replace(text, rf"- name: base-{plugin}\n.*?  settings:\n", r"(?: +- \{[^\n]*\n)+", lines)
    return text


def _nested_secrets(plugin: str) -> dict[str, list[str]]:
    """With the other spellings that `meltano config set` may be given. An undeclared one would go into meltano.yml."""
    secrets = {}
    for name in SECRET_CLIENT_SETTINGS if plugin == "target-kafka" else ():
        underscored = name.replace(".", "_")
        escaped = name.replace(".", r"\.")
        inside = [f"producer_config.{underscored}", f"producer_config.{escaped}"]
        secrets[f"producer_config.{name}"] = [*inside, name, underscored]
    return secrets


def _meltano_line(name: str, option: Option) -> str:
    parts = [f"name: {name}"]
    kind = _meltano_kind(name, option)
    if kind != "string":
        parts.append(f"kind: {kind}")
    if option.secret:
        parts.append("sensitive: true")
    return f"    - {{{', '.join(parts)}}}\n"


def _hub_definition(plugin: str) -> str:
    text = (ROOT / f"hub/{plugin}.yml").read_text("utf-8")
    settings = [_hub_setting(name, option) for name, option in PLUGINS[plugin].items()]
    for name, aliases in _nested_secrets(plugin).items():
        secret = Option("A secret of producer_config, when it is set by itself.", secret=True)
        settings.append(_hub_setting(name, secret) | {"aliases": aliases})
    return _replace(text, "\nsettings:\n", ".*", yaml.safe_dump(settings, sort_keys=False, width=1000))


def _hub_setting(name: str, option: Option) -> dict[str, Any]:
    label = " ".join(_ACRONYMS.get(word, word) for word in re.split("[_.]", name.title()))
    setting: dict[str, Any] = {"name": name, "label": label, "kind": _meltano_kind(name, option)}
    if option.secret:
        setting["sensitive"] = True
    return setting | {"description": option.description}


def _manual() -> str:
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    for heading, options in SECTIONS.items():
        text = _replace(text, rf"## {heading}\n.*?\|---\|\n", r"(?:\|[^\n]*\n)+", _manual_rows(options))
    return text


def _manual_rows(options: Mapping[str, Option]) -> str:
    rows = []
    for name, option in options.items():
        variable = f" Also `{option.env}`." if option.env else ""
        rows.append(f"| `{name}` | {_manual_default(option.default)} | {option.description}{variable} |\n")
    return "".join(rows)


def _manual_default(default: Any) -> str:
    if default in (None, [], {}):
        return ""
    if isinstance(default, list):
        return ", ".join(f"`{item}`" for item in default)
    return f"`{str(default).lower() if isinstance(default, bool) else default}`"


def _replace(text: str, before: str, old: str, new: str) -> str:
    match = re.search(f"{before}({old})", text, re.DOTALL)
    if not match:
        raise LookupError(f"Nothing matches {before!r}.")
    return text[: match.start(1)] + new + text[match.end(1) :]


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content, "utf-8")
