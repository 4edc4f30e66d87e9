"""`target-jira-flow-kafka`: each record of `raw_events`, bare, as one Kafka message."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from singer_sdk import Sink

from tap_jira_flow.errors import SettingError, needs_extra
from tap_jira_flow.loaders.base import FlowTarget
from tap_jira_flow.settings.kafka import KafkaSettings, load_loader_settings

if TYPE_CHECKING:
    from tap_jira_flow.kafka.publisher import Publisher


class KafkaSink(Sink):
    def __init__(self, target: TargetKafka, *args: Any, **kwargs: Any) -> None:
        super().__init__(target, *args, **kwargs)
        self._publisher = target.publisher
        # Meltano's own stream is its test of a loader's settings.
        self._is_test = self.stream_name == "meltano_test_stream"
        if "dedup_key" not in self.schema["properties"] and not self._is_test:
            raise SettingError(
                f"{self.stream_name} is not a stream of events. Select raw_events alone, as the job named events does."
            )

    def get_validator(self) -> None:
        """Records go out as they came."""

    def process_record(self, record: Any, context: dict[str, Any]) -> None:
        if self._is_test:
            self._publisher.reach_cluster()
        else:
            self._publisher.publish(bytes(record))

    def process_batch(self, context: dict[str, Any]) -> None:
        """Nothing is held here."""


class TargetKafka(FlowTarget):
    """Publishes Jira events to Kafka at least once, with a dead-letter queue."""

    name = "target-jira-flow-kafka"
    config_jsonschema = KafkaSettings.json_schema()
    default_sink_class = KafkaSink

    @cached_property
    def publisher(self) -> Publisher:
        with needs_extra("kafka"):
            from tap_jira_flow.kafka.publisher import Publisher
        return Publisher(load_loader_settings(self.config))

    def make_safe(self) -> None:
        self.publisher.settle()
