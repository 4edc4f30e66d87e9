"""The collector's settings: the environment, and `sources.yaml` if there is one."""

from __future__ import annotations

import difflib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs, project, urls
from tap_jira_flow.settings.kafka import KafkaSettings
from tap_jira_flow.settings.notify import notify_despite_mistakes
from tap_jira_flow.settings.options import Options, canonical_name, option, reject_misspellings
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.settings.tap import Settings

_UPDATED_LATELY = re.compile(r"""\bupdated(date)?"?\s*>=?\s*["']?(-|startOf|now)""", re.IGNORECASE)


@dataclass(frozen=True)
class CollectorSettings(Options):
    poll_interval_seconds: float = option(
        "Time between polls.", inputs.number(0.1, 2_678_400), kind="number", default=600
    )
    redis_url: str | None = option("Where the cursor is kept.", secret=True, env="REDIS_URL")
    cursor_key: str = option("The cursor's key in Redis.", default="polling:cursor:jira")
    cursor_path: str = option(
        "The cursor's file, when there is no Redis.", inputs.local_file, default="output/cursor.json"
    )
    alert_webhook_url: str | None = option(
        "Gets a POST when the collector stops, keeps failing or recovers.",
        urls.http_url,
        secret=True,
        env="ALERT_WEBHOOK_URL",
    )
    alert_after_failures: int = option(
        "Failed polls in a row that raise the alert and fail the health check.",
        inputs.integer(1, 1_000_000),
        kind="integer",
        default=3,
    )
    health_port: int | None = option(
        "Serves `/health` and `/metrics`. Unset means off.",
        inputs.integer(1, 65_535),
        kind="integer",
        env="HEALTH_PORT",
    )
    health_host: str = option("The address that `health_port` listens on.", default="127.0.0.1", env="HEALTH_HOST")


@dataclass(frozen=True)
class Config:
    collector: CollectorSettings
    jira: Settings
    kafka: KafkaSettings
    notify: tuple[str, ...] = field(repr=False)


def load_config(sources: Path | None) -> Config:
    section = _section(sources, "jira")
    reject_misspellings(section, [*CollectorSettings.options(), *Settings.options()])
    for name in "start_date", "end_date", "replay":
        if section.get(name):
            raise SettingError(f"{name} is for the tap. To send older changes, set the cursor to a date.")
    for_collector = {name: value for name, value in section.items() if name in CollectorSettings.options()}
    # A service would fill its disk, so it archives only when told where.
    for_jira = {"archive_responses": bool(section.get("raw_path"))}
    for_jira |= {name: value for name, value in section.items() if name in Settings.options()}
    collector = CollectorSettings.load(for_collector)
    jira = Settings.load(for_jira)
    if _UPDATED_LATELY.search(jira.jql or ""):
        raise SettingError("jql: take out the condition on updated. The cursor does that job, also after an outage.")
    return Config(collector, jira, load_kafka_settings(sources), notify_despite_mistakes())


def load_kafka_settings(sources: Path | None) -> KafkaSettings:
    return KafkaSettings.load(_section(sources, "kafka"))


def default_sources() -> Path:
    """It need not exist."""
    other_spelling = local_path("sources.yml")
    return other_spelling if os.path.lexists(other_spelling) else local_path("sources.yaml")


def _section(sources: Path | None, name: str) -> dict[str, Any]:
    """Variables are put in here, and only here: a second time would mangle a secret that holds a dollar sign."""
    project.load_dotenv()
    if sources and not sources.exists():
        raise SettingError(f"There is no {sources} (--sources).")
    path = sources or default_sources()
    content = _by_canonical_name(project.read_yaml(path))
    if not isinstance(content.get("sources") or {}, dict):
        raise SettingError(f"{path}: sources must hold a section that says jira:, and not a list.")
    content |= _by_canonical_name(content.get("sources"))
    _reject_misspelt_sections(path, content)
    _reject_strays(path, content)
    section = content.get(name) or {}
    if not isinstance(section, dict):
        raise SettingError(f"{path}: {name} must hold settings, one on each line, as name: value")
    resolved = project.resolved(section)
    for scope in "jql", "project_keys":  # With neither, every project is published.
        if _by_canonical_name(section).get(scope) and not resolved[scope]:
            raise SettingError(f"{path}: {scope} names only a variable that is not set.")
    return resolved


def _reject_misspelt_sections(path: Path, content: dict[str, Any]) -> None:
    """Passing over one would publish every project, or to the wrong topic."""
    for name in {"jira", "kafka", "sources"} - content.keys():
        close = difflib.get_close_matches(name, content.keys(), n=1, cutoff=0.75)
        if close:
            raise SettingError(f"{path}: there is no section {close[0]}. Did you mean {name}?")


def _reject_strays(path: Path, content: dict[str, Any]) -> None:
    """The file may also configure other sources, whose sections are not ours to judge."""
    for_jira = content.keys() & {*CollectorSettings.options(), "jql", "project_keys", "severity_by_priority"}
    if for_jira:
        raise SettingError(f"{path}: indent {min(for_jira)} under a line that says jira:")
    jira = _by_canonical_name(content.get("jira"))
    if "kafka" in jira or (content | jira).keys() & KafkaSettings.options():
        raise SettingError(f"{path}: Kafka's settings go under a line of their own that says kafka:")
    for name in content | jira:
        if re.match(r"sasl[._]|security[._]protocol", name):
            raise SettingError(f"{path}: {name} goes in the producer_config of kafka:")


def _by_canonical_name(section: Any) -> dict[str, Any]:
    if not isinstance(section, dict):
        return {}
    return {canonical_name(name): value for name, value in section.items()}
