"""Produces events, and accounts for every one: acknowledged, or dead-lettered."""

from __future__ import annotations

import logging
import re
from functools import partial
from typing import Any

import msgspec
from confluent_kafka import KafkaError, KafkaException, Producer

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.kafka.dead_letters import DeadLetters, Message
from tap_jira_flow.settings.kafka import KafkaSettings

logger = logging.getLogger(__name__)

_DEFAULTS = {
    "acks": "all",
    "enable.idempotence": "true",
    "retries": "5",
    "retry.backoff.ms": "500",
    "retry.backoff.max.ms": "5000",
    "delivery.timeout.ms": "30000",  # While no broker answers, nothing counts as a retry.
    "compression.type": "lz4",
    "partitioner": "murmur2_random",  # The Java clients' choice of partition for a key.
    "client.id": "tap-jira-flow",
}
# librdkafka has two names for some settings, and does not say which wins.
_ALIASES = {"message.timeout.ms": "delivery.timeout.ms", "message.send.max.retries": "retries"}
_MOST_IN_FLIGHT, _MOST_BYTES_IN_FLIGHT = 2000, 32 << 20
# Faults of one event. Any other failure is the cluster's or the settings', and would hit every event.
_EVENT_FAULTS = {KafkaError.MSG_SIZE_TOO_LARGE, KafkaError.RECORD_LIST_TOO_LARGE, KafkaError.INVALID_RECORD}


class _Tags(msgspec.Struct):
    jira_id: str | None = None
    jira_key: str | None = None


class _Envelope(msgspec.Struct):
    timestamp: str | None = None
    tags: _Tags | None = None


class Publisher:
    def __init__(self, settings: KafkaSettings) -> None:
        self._topic, self.dead_letters = settings.topic, DeadLetters(settings.dead_letter_path)
        self.delivered = self.undelivered = self._in_flight = self._bytes_in_flight = 0
        self._outcomes: list[tuple[Message, KafkaError | None]] = []
        self._outage: KafkaError | None = None
        given = {_ALIASES.get(name, name): value for name, value in settings.producer_config.items()}
        config: dict[str, Any] = {**_DEFAULTS, "bootstrap.servers": ",".join(settings.bootstrap_servers or ()), **given}
        try:
            self._producer = Producer(config | {"logger": logger})
        except KafkaException as error:
            reason = re.sub(r'value "[^"]*"', "value", error.args[0].str())
            raise SettingError(f"producer_config: {reason}.") from None

    def publish(self, event: bytes) -> None:
        """Keyed by the issue's id, which survives a move, so that an issue's events stay in order."""
        try:
            envelope = msgspec.json.decode(event, type=_Envelope)
        except ValueError as error:
            raise FlowError(f"A record of raw_events is not a canonical event: {error}.") from None
        key = envelope.tags.jira_id or envelope.tags.jira_key if envelope.tags else None
        self.send(Message(self._topic, key, event, envelope.timestamp or ""))

    def send(self, message: Message) -> None:
        while self._in_flight >= _MOST_IN_FLIGHT or self._bytes_in_flight >= _MOST_BYTES_IN_FLIGHT:
            self._collect()
        if self._outage:
            self.settle()
        while True:
            try:
                self._producer.produce(
                    message.topic, message.value, message.key, on_delivery=partial(self._note, message)
                )
            except BufferError:
                self._collect()
                continue
            except KafkaException as error:
                self._note(message, error.args[0])
            self._in_flight += 1
            self._bytes_in_flight += len(message.value)
            return

    def reach_cluster(self) -> None:
        try:
            self._producer.list_topics(timeout=10)
        except KafkaException as error:
            raise FlowError(f"Cannot reach Kafka ({error.args[0].str()}). Check bootstrap_servers.") from None

    def settle(self) -> None:
        """Returns once every event is acknowledged or dead-lettered. Raises, after that, if Kafka is out."""
        while self._in_flight:
            self._collect()
        if self._outage:
            raise FlowError(
                f"Kafka is not taking events ({self._outage.str()}). Check bootstrap_servers, topic and"
                f" producer_config. The {self.undelivered} in flight are kept in {self.dead_letters.location}."
            )

    def _note(self, message: Message, error: KafkaError | None, _: object = None) -> None:
        self._outcomes.append((message, error))

    def _collect(self) -> None:
        """Acts on the delivery reports outside their callback, where an exception would lose the rest."""
        try:
            self._producer.poll(0 if self._outcomes else 0.1)
        except KafkaException as error:  # A fatal error: the producer will deliver nothing more.
            self._outage = error.args[0]
            self._producer.purge()
        outcomes, self._outcomes = self._outcomes, []
        for message, failure in outcomes:
            if failure is None:
                self.dead_letters.discard(message)
                self.delivered += 1
            else:
                self.dead_letters.add(message, failure.str())
                self.undelivered += 1
                if failure.code() in _EVENT_FAULTS:
                    logger.error("Dead-lettered the event of issue %s: %s", message.key, failure.str())
                else:
                    self._outage = self._outage or failure
            self._in_flight -= 1
            self._bytes_in_flight -= len(message.value)


def resend_dead_letters(settings: KafkaSettings) -> int:
    publisher = Publisher(settings)
    for message in publisher.dead_letters:
        publisher.send(message)
    publisher.settle()
    if publisher.undelivered:
        raise FlowError(
            f"Sent {publisher.delivered}; {publisher.undelivered} remain in {publisher.dead_letters.location}."
            " For oversized ones, raise message.max.bytes in producer_config and max.message.bytes on the topic."
        )
    return publisher.delivered
