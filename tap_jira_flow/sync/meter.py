"""Tells the log how a long sweep is getting on."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.retry import TransientError

logger = logging.getLogger(__name__)
INTERVAL_SECONDS = 5.0


class Meter:
    """`count` costs a request, so it is called only once a sweep has turned out to be long."""

    def __init__(self, count: Callable[[], int]) -> None:
        self._count = count
        self._total: int | None = None
        self._began = self._logged = time.monotonic()
        self._done = 0

    def advance(self, issues: int) -> None:
        self._done += issues
        if (now := time.monotonic()) - self._logged < INTERVAL_SECONDS:
            return
        self._logged, rate = now, self._done / (now - self._began)
        if self._total is None:
            try:
                self._total = self._count()
            except (RefusedError, TransientError) as error:
                logger.warning("%s The total is unknown.", error)
                self._total = 0
        total = max(self._total, self._done)
        left = timedelta(seconds=round((total - self._done) / rate)) if self._total else "unknown time"
        logger.info("%d of about %d issues done, %.0f issues/s, %s left.", self._done, total, rate, left)
