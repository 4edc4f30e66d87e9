"""Polls on a schedule. A poll is a run of the tap's own sync, whose bookmark is saved after Kafka's acknowledgement."""

from __future__ import annotations

import logging
import signal
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

import msgspec
import requests

from tap_jira_flow.collector.cursor import cursor_for
from tap_jira_flow.errors import CredentialsError, FlowError, SettingError, exit_now
from tap_jira_flow.jira.site import Site
from tap_jira_flow.kafka.publisher import Publisher
from tap_jira_flow.model import events, timestamps
from tap_jira_flow.settings.collector import Config
from tap_jira_flow.sync import origin
from tap_jira_flow.sync.steps import Checkpoint, Issues
from tap_jira_flow.sync.watermark import Purpose

logger = logging.getLogger(__name__)

SAVE_INTERVAL_SECONDS = 30.0
GRACE_SECONDS = 5.0
_PURPOSE = Purpose("updated", events.JIRA_FIELDS, is_follower=True)


def run_collector(config: Config, *, once: bool) -> None:
    collector = Collector(config)
    # In a thread, since an exception raised by a signal handler is lost if it lands in a destructor.
    for signum in signal.SIGTERM, signal.SIGINT:
        signal.signal(signum, lambda *_: threading.Thread(target=collector.stop).start())
    try:
        collector.poll() if once else collector.poll_forever()
    except CredentialsError as error:
        _alert(config.collector.alert_webhook_url, f"The Jira collector has stopped. {error}")
        raise
    finally:
        collector.cursor.release()


class Collector:
    def __init__(self, config: Config) -> None:
        self._config, self.cursor = config, cursor_for(config.collector)
        self._interval, self._began = config.collector.poll_interval_seconds, time.monotonic()
        self._polling = threading.Lock()

    def stop(self) -> None:
        """Ends the process. What a poll that outlasts the grace period has not saved, the next one sends again."""
        logger.info("Stopping.")
        self._polling.acquire(timeout=GRACE_SECONDS)
        self.cursor.release()
        exit_now(0)

    def poll_forever(self) -> None:
        self.cursor.read()  # A cursor that is out of reach from the start is a mistake, not a passing fault.
        has_polled = False
        while True:
            due = time.monotonic() + self._interval
            try:
                self.poll()
                has_polled = True
            except FlowError as error:
                # Settings that have worked before are not the cause, whatever Jira says during its maintenance.
                if isinstance(error, CredentialsError) or (isinstance(error, SettingError) and not has_polled):
                    raise
                logger.error("%s Trying again at the next interval.", error)
            time.sleep(max(due - time.monotonic(), 0))

    def poll(self) -> None:
        if not self.cursor.hold():
            raise FlowError(f"Another collector is using the cursor {self.cursor.name}.")
        publisher = Publisher(self._config.kafka)
        try:
            with self._polling:
                self._publish_changes(publisher)
        except FlowError:
            with suppress(FlowError):
                publisher.settle()  # A producer with events in flight is never freed.
            raise
        logger.info("Published %d events; dead-lettered %d.", publisher.delivered, publisher.undelivered)

    def _publish_changes(self, publisher: Publisher) -> None:
        jira, save_at = self._config.jira, time.monotonic() + SAVE_INTERVAL_SECONDS
        for step in origin.steps(jira, "raw_events", _PURPOSE, self._bookmark):
            if isinstance(step, Issues):
                for issue in step.issues:
                    event = events.to_event(issue, step.extraction.site, jira.environment, jira.severity_by_priority)
                    publisher.publish(msgspec.json.encode(event))
            elif isinstance(step, Checkpoint) and (step.is_final or time.monotonic() >= save_at):
                publisher.settle()
                self.cursor.write(step.bookmark())
                save_at = time.monotonic() + SAVE_INTERVAL_SECONDS

    def _bookmark(self, site: Site) -> Mapping[str, Any]:
        if saved := self.cursor.read():
            return saved
        # Counted from the collector's own start, in case Jira was out of reach for its first polls.
        start = timestamps.iso(site.now - timedelta(seconds=self._interval + time.monotonic() - self._began))
        self.cursor.note_start(start)
        return {"replication_key_value": start}


def _alert(url: str | None, text: str) -> None:
    if url:
        try:
            requests.post(url, json={"text": text}, timeout=10).raise_for_status()
        except requests.RequestException as error:  # Its text quotes the URL, which is a secret.
            logger.error("The alert did not reach alert_webhook_url (%s).", type(error).__name__)
