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

from tap_jira_flow.errors import CredentialsError, FlowError, SettingError, exit_now
from tap_jira_flow.events.collector.cursor import Cursor, FileCursor
from tap_jira_flow.events.collector.health import Health
from tap_jira_flow.events.kafka.client import KafkaLoginError
from tap_jira_flow.events.kafka.publisher import Publisher
from tap_jira_flow.jira.site import Site
from tap_jira_flow.model import events, timestamps
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.steps import Checkpoint, Issues
from tap_jira_flow.settings.collector import CollectorSettings, Config
from tap_jira_flow.sync import origin
from tap_jira_flow.sync.watermark import ConsumerNeeds

logger = logging.getLogger(__name__)

SAVE_INTERVAL_SECONDS = 30.0
GRACE_SECONDS = 5.0
_NEEDS = ConsumerNeeds("updated", events.JIRA_FIELDS, is_follower=True)


class CursorInUseError(FlowError):
    """Another collector holds the lock."""


def run_collector(config: Config, *, once: bool) -> None:
    collector = Collector(config)
    # In a thread, since an exception raised by a signal handler is lost if it lands in a destructor.
    for signum in signal.SIGTERM, signal.SIGINT:
        signal.signal(signum, lambda *_: threading.Thread(target=collector.stop, args=[once]).start())
    try:
        if once:
            collector.poll()
        else:
            from tap_jira_flow.events.collector.endpoint import serving  # Spares `--once` the import of a web server.

            with serving(collector.health, config.collector):
                collector.poll_forever()
    except FlowError as error:
        if isinstance(error, CredentialsError) or not once:
            collector.health.note_stop(str(error))
        raise
    finally:
        collector.cursor.release()


class Collector:
    def __init__(self, config: Config) -> None:
        self.cursor = _cursor_for(config.collector)
        self.health = Health(config, self.cursor)
        self._config = config
        self._interval = config.collector.poll_interval_seconds
        self._began = time.monotonic()
        self._polling = threading.Lock()
        self._has_polled = False
        # True from reading a cursor, which shows that the site has answered before, until it answers in this poll.
        self._is_reconnecting = False

    def stop(self, is_one_poll: bool) -> None:
        """Ends the process. What a poll that outlasts the grace period has not saved, the next one sends again."""
        logger.info("Stopping.")
        self._polling.acquire(timeout=GRACE_SECONDS)
        self.cursor.release()
        is_cut_short = is_one_poll and not self._has_polled
        exit_now(1 if is_cut_short else 0)

    def poll_forever(self) -> None:
        while True:
            due = time.monotonic() + self._interval
            self.poll_as_service()
            time.sleep(max(due - time.monotonic(), 0))

    def poll_as_service(self) -> None:
        """Raises only for wrong settings or credentials."""
        try:
            self.poll()
        except CursorInUseError as error:
            logger.info("%s Standing by.", error)
            self.health.note_standing_by()
        except FlowError as error:
            if self._is_users_mistake(error):
                raise
            logger.error("%s Trying again at the next interval.", error)
            self.health.note_failure(str(error))
        except Exception as error:
            logger.exception("The poll met an unforeseen fault. Trying again at the next interval.")
            self.health.note_failure(f"The log tells of an unforeseen {type(error).__name__}.")
        else:
            self.health.note_success()

    def _is_users_mistake(self, error: FlowError) -> bool:
        if isinstance(error, CredentialsError):
            return True
        if isinstance(error, KafkaLoginError):  # Only an event tries the password.
            return not self.health.events.published
        # Settings that have worked before are not the cause, whatever Jira says during its maintenance.
        return isinstance(error, SettingError) and not (self._has_polled or self._is_reconnecting)

    def poll(self) -> None:
        self._is_reconnecting = False
        is_held = self.cursor.hold()
        saved = self.cursor.read()  # Also when standing by, for the lag, and in case the cursor vanishes.
        if not is_held:
            raise CursorInUseError(f"Another collector is using the cursor {self.cursor.name}.")
        self.cursor.put_back()
        with self._polling, Publisher(self._config.kafka, self.health.events) as publisher:
            try:
                self._publish_changes(publisher, saved)
            except Exception:
                with suppress(FlowError):
                    publisher.settle()  # So that nothing from this poll arrives after the next one's events.
                raise
            self._has_polled = True
        counts = publisher.counts
        logger.info("Published %d events; dead-lettered %d.", counts.published, counts.dead_lettered)

    def _publish_changes(self, publisher: Publisher, saved: Mapping[str, Any] | None) -> None:
        self._is_reconnecting = saved is not None
        save_at = time.monotonic() + SAVE_INTERVAL_SECONDS
        steps = origin.steps(self._config.jira, "raw_events", _NEEDS, lambda site: self._bookmark(site, saved))
        for step in steps:
            if isinstance(step, Issues):
                for issue in step.issues:
                    publisher.publish(self._event(issue, step.extraction.site))
            elif isinstance(step, Checkpoint) and (step.is_final or time.monotonic() >= save_at):
                publisher.settle()
                self.cursor.write(step.bookmark())
                save_at = time.monotonic() + SAVE_INTERVAL_SECONDS

    def _event(self, issue: Issue, site_url: str) -> bytes:
        jira = self._config.jira
        try:
            return msgspec.json.encode(events.to_event(issue, site_url, jira.environment, jira.severity_by_priority))
        except (ValueError, RecursionError) as error:
            raise FlowError(f"{issue.key} cannot be made an event ({error}). Edit it, or exclude it in jql.") from None

    def _bookmark(self, site: Site, saved: Mapping[str, Any] | None) -> Mapping[str, Any]:
        """Called once Jira has answered."""
        self._is_reconnecting = False
        self.health.jira_ahead_seconds = site.now.timestamp() - time.time()
        if saved:
            return saved
        # Counted from the collector's own start, in case Jira or Redis was out of reach for its first polls.
        running_seconds = time.monotonic() - self._began
        start = timestamps.iso(site.now - timedelta(seconds=self._interval + running_seconds))
        self.cursor.note_start(start)
        return {"replication_key_value": start}


def _cursor_for(settings: CollectorSettings) -> Cursor:
    if not settings.redis_url:
        return FileCursor(settings.cursor_path)
    from tap_jira_flow.events.collector.redis_cursor import RedisCursor  # Slow to import.

    return RedisCursor(settings.redis_url, settings.cursor_key)
