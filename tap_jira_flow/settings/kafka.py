"""Where events go."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, option

# The delivery guarantee rests on these, so a user's value must be one of those given.
GUARANTEES = {
    "acks": ("all", "-1"),
    "request.required.acks": ("all", "-1"),
    "enable.idempotence": ("true",),
    "delivery.report.only.error": ("false",),
}


def _topic(value: Any) -> str:
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name := inputs.text(value)):
        raise ValueError(f"{name!r} is not a topic name, which has only letters, digits, '.', '_' and '-'")
    return name


def _client_settings(value: Any, above: str = "") -> dict[str, str]:
    """Meltano nests keys at their dots, so nested and underscored spellings are taken too."""
    flat: dict[str, str] = {}
    for key, item in inputs.mapping(value).items():
        name = above + re.sub("[_-]", ".", key.strip().lower())
        if isinstance(item, dict):
            flat |= _client_settings(item, f"{name}.")
        elif item is not None:
            flat[name.replace("log.level", "log_level")] = (
                str(item).lower() if isinstance(item, bool) else inputs.text(item)
            )
    for name, allowed in GUARANTEES.items():
        if flat.get(name, allowed[0]).lower() not in allowed:
            raise ValueError(f"{name} must be {allowed[0]}, or events could be lost")
    return flat


@dataclass(frozen=True)
class KafkaSettings(Options):
    bootstrap_servers: tuple[str, ...] = option(
        "The brokers, as host:port, separated by commas.", inputs.words, env="KAFKA_BOOTSTRAP_SERVERS"
    )
    topic: str = option("The topic.", _topic, default="raw_events")
    producer_config: dict[str, str] = option(
        "Any librdkafka settings, such as SASL and TLS.", _client_settings, kind="object", default={}, secret=True
    )
    dead_letter_path: str = option("Folder for events that could not be delivered.", default="output/dead_letters")

    def __post_init__(self) -> None:
        if not (self.bootstrap_servers or self.producer_config.get("bootstrap.servers")):
            raise SettingError("Set bootstrap_servers (or KAFKA_BOOTSTRAP_SERVERS) to your Kafka brokers.")
