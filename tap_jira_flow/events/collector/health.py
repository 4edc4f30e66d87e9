"""How the collector is doing, and the alert that it raises."""

from __future__ import annotations

import time

from tap_jira_flow.events.collector.cursor import Cursor
from tap_jira_flow.events.kafka.publisher import Counts
from tap_jira_flow.notify import alerts
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.collector import Config


class Health:
    def __init__(self, config: Config, cursor: Cursor) -> None:
        self.events = Counts()
        self.jira_ahead_seconds = 0.0  # The cursor is in Jira's time, which need not be this machine's.
        self._settings = config.collector
        self._cursor = cursor
        self._polls = 0
        self._failed_polls = 0
        self._failures_in_a_row = 0
        self._is_standing_by = False
        self._site = f"It reads {config.jira.base_url}." if config.jira.base_url else ""
        self._receivers = alerts.receivers(config.notify, config.collector.alert_webhook_url)
        self._alerted: list[alerts.Receiver] = []

    def note_success(self) -> None:
        self._polls += 1
        self._note_working(is_standing_by=False)

    def note_standing_by(self) -> None:
        self._note_working(is_standing_by=True)

    def note_failure(self, cause: str) -> None:
        self._polls += 1
        self._failed_polls += 1
        self._failures_in_a_row += 1
        self._is_standing_by = False
        if self.is_failing:
            title = f"The Jira collector has failed {self._failures_in_a_row} polls in a row, and keeps trying."
            for receiver in self._receivers:
                if receiver not in self._alerted and alerts.tell(receiver, alerts.alert(title, cause, self._site)):
                    self._alerted.append(receiver)

    def note_stop(self, cause: str) -> None:
        for receiver in self._receivers:
            alerts.tell(receiver, alerts.alert("The Jira collector has stopped.", cause, self._site))

    def _note_working(self, *, is_standing_by: bool) -> None:
        self._failures_in_a_row = 0
        self._is_standing_by = is_standing_by
        while self._alerted:
            alerts.tell(self._alerted.pop(), alerts.alert("The Jira collector is working again.", self._site))

    @property
    def is_failing(self) -> bool:
        return self._failures_in_a_row >= self._settings.alert_after_failures

    @property
    def status(self) -> str:
        if self.is_failing:
            return "failing"
        return "standing by" if self._is_standing_by else "ok"

    def figures(self) -> dict[str, float | None]:
        return {
            "cursor_lag_seconds": self._lag_seconds(),
            "events_published_total": self.events.published,
            "events_dead_lettered_total": self.events.dead_lettered,
            "polls_total": self._polls,
            "polls_failed_total": self._failed_polls,
            "failures_in_a_row": self._failures_in_a_row,
            "standing_by": int(self._is_standing_by),
        }

    def _lag_seconds(self) -> float | None:
        try:
            watermark = inputs.instant(self._cursor.watermark)
        except ValueError:  # None has been read yet, or it was mistyped.
            return None
        return round(max(time.time() + self.jira_ahead_seconds - watermark.timestamp(), 0), 3)
