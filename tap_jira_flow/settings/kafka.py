"""Where events go, and the Kafka client's settings, however they are given."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, canonical_name, option

# The delivery guarantee rests on these, so a user's value must be one of those given.
GUARANTEES = {
    "acks": ("all", "-1"),
    "enable.idempotence": ("true",),
    "delivery.report.only.error": ("false",),
}
# Meltano keeps a value out of meltano.yml only if its very name is declared as sensitive, so each of these is.
SECRET_CLIENT_SETTINGS = (
    "sasl.password",
    "sasl.oauthbearer.client.secret",
    "ssl.key.password",
    "ssl.key.pem",
    "ssl.keystore.password",
)
# librdkafka has two names for some settings, and does not say which wins.
_OTHER_NAMES = {
    "compression.codec": "compression.type",
    "log.level": "log_level",
    "message.send.max.retries": "retries",
    "message.timeout.ms": "delivery.timeout.ms",
    "metadata.broker.list": "bootstrap.servers",
    "request.required.acks": "acks",
    "sasl.mechanisms": "sasl.mechanism",
}
_SECURITY_WORDS = {"security", "sasl", "ssl", "tls", "username", "password"}
_VARIABLE = "TARGET_KAFKA_PRODUCER_CONFIG"


def _topic(value: Any) -> str:
    name = inputs.text(value)
    if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", name):
        raise ValueError(f"{name!r} is not a topic name, which has only letters, digits, '.', '_' and '-'")
    return name


def _flattened(settings: Mapping[Any, Any], above: str = "") -> list[tuple[str, Any]]:
    """Meltano nests keys at their dots, so nested and underscored spellings are taken too."""
    pairs = []
    for key, value in settings.items():
        name = above + canonical_name(key).replace("_", ".")
        if isinstance(value, dict):
            pairs += _flattened(value, f"{name}.")
        else:
            pairs.append((_OTHER_NAMES.get(name, name), value))
    return pairs


def _is_about_security(name: str) -> bool:
    return not _SECURITY_WORDS.isdisjoint(name.split("."))


def _merged(*sources: Any) -> dict[str, str]:
    """A later source outranks an earlier one, but no security setting gives way to another unnoticed."""
    merged: dict[str, str] = {}
    for source in sources:
        for name, value in _flattened(inputs.mapping(source)):
            if value is None:
                continue
            text = str(value).lower() if isinstance(value, bool) else inputs.text(value)
            if _is_about_security(name) and merged.get(name, text) != text:
                raise ValueError(f"{name} is given twice, with different values. Keep one")
            merged[name] = text
    return merged


def _client_settings(value: Any) -> dict[str, str]:
    settings = _merged(value)
    for name, allowed in GUARANTEES.items():
        if settings.get(name, allowed[0]).lower() not in allowed:
            raise ValueError(f"{name} must be {allowed[0]}, or events could be lost")
    return settings


def _require_protocol(settings: Mapping[str, str]) -> None:
    """Without it, librdkafka would pass over the SASL or TLS settings, and connect in plain text."""
    if settings.get("security.protocol"):
        return
    for name in settings:
        if name.startswith(("sasl.", "ssl.")):
            raise SettingError(f"producer_config: {name} has no effect without security.protocol, such as SASL_SSL.")


def _reject_misplaced_security(settings: Mapping[str, Any]) -> None:
    """For settings that would be ignored: were these among them, events would go out in plain text."""
    for name, _ in _flattened(settings):
        if _is_about_security(name):
            raise SettingError(f"{name} would have no effect there. Kafka's security settings go in producer_config.")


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
        _require_protocol(self.producer_config)

    @classmethod
    def load(cls, config: Mapping[str, Any]) -> KafkaSettings:
        unknown = {name: value for name, value in config.items() if canonical_name(name) not in cls.options()}
        _reject_misplaced_security(unknown)
        return super().load(config)


def load_loader_settings(config: Mapping[str, Any]) -> KafkaSettings:
    """Meltano drops the dotted keys of an object from the config file that it writes, but not from its variables."""
    whole = os.environ.get("MELTANO_LOAD_PRODUCER_CONFIG") or os.environ.get(_VARIABLE) or "{}"
    prefix = f"{_VARIABLE}_"
    single = {name.removeprefix(prefix): value for name, value in os.environ.items() if name.startswith(prefix)}
    try:
        merged = _merged(single, KafkaSettings.load_one("producer_config", config), whole)
    except ValueError as error:
        raise SettingError(f"producer_config: {error}.") from None
    others = {name: value for name, value in config.items() if canonical_name(name) != "producer_config"}
    return KafkaSettings.load(others | {"producer_config": merged})
