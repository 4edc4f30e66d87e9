"""The collector's settings: the environment, and `sources.yaml` if there is one."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs, project, urls
from tap_jira_flow.settings.kafka import KafkaSettings
from tap_jira_flow.settings.options import Options, option, reject_misspellings
from tap_jira_flow.settings.tap import Settings


@dataclass(frozen=True)
class CollectorSettings(Options):
    poll_interval_seconds: float = option(
        "Time between polls.", inputs.number(0.1, 2_678_400), kind="number", default=600
    )
    redis_url: str | None = option("Where the cursor is kept.", secret=True, env="REDIS_URL")
    cursor_key: str = option("The cursor's key in Redis.", default="polling:cursor:jira")
    cursor_path: str = option("The cursor's file, when there is no Redis.", default="output/cursor.json")
    alert_webhook_url: str | None = option(
        "Gets a POST when Jira rejects the credentials.", urls.http_url, secret=True, env="ALERT_WEBHOOK_URL"
    )


@dataclass(frozen=True)
class Config:
    collector: CollectorSettings
    jira: Settings
    kafka: KafkaSettings


def load_config(sources: Path | None) -> Config:
    jira, own = _section(sources, "jira"), CollectorSettings.options()
    reject_misspellings(jira, [*own, *Settings.options()])
    if unsuited := [name for name in ("start_date", "end_date", "replay") if jira.get(name)]:
        raise SettingError(f"{unsuited[0]} is for the tap. To send older changes, set the cursor to a date.")
    # A service would fill its disk, so it archives only when told where.
    for_jira = {"archive_responses": bool(jira.get("raw_path"))}
    for_jira |= {name: value for name, value in jira.items() if name in Settings.options()}
    collector = CollectorSettings.load({name: value for name, value in jira.items() if name in own})
    return Config(collector, Settings.load(for_jira), load_kafka_settings(sources))


def load_kafka_settings(sources: Path | None) -> KafkaSettings:
    return KafkaSettings.load(_section(sources, "kafka"))


def _section(sources: Path | None, name: str) -> dict[str, Any]:
    """The file may also configure other sources, whose sections are not ours to judge."""
    project.load_dotenv()
    if sources and not sources.exists():
        raise SettingError(f"There is no {sources} (--sources).")
    path = sources or Path("sources.yml" if os.path.lexists("sources.yml") else "sources.yaml")
    content = project.resolved(project.read_yaml(path))
    if isinstance(content.get("sources"), dict):
        content |= project.resolved(content["sources"])
    if stray := content.keys() & {*CollectorSettings.options(), "jql", "project_keys"}:
        raise SettingError(f"{path}: indent {min(stray)} under a line that says jira:")
    if not isinstance(section := content.get(name) or {}, dict):
        raise SettingError(f"{path}: {name} must hold settings, one on each line, as name: value")
    return project.resolved(section)
