"""Tells the log how a long sweep, or a long wait for lists, is getting on."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Collection
from concurrent.futures import Future, wait
from datetime import timedelta
from functools import cache
from typing import Any

logger = logging.getLogger(__name__)

INTERVAL_SECONDS = 5.0
_FULL_BATCH = 100


def wait_for_lists(readings: Collection[Future[Any]], progress: Callable[[], tuple[int, int]]) -> None:
    """There are several lists to a project, so on a large site they can take longer than the issues."""
    while wait(readings, INTERVAL_SECONDS).not_done:
        done, total = progress()
        counts = {"done": done, "total": total}
        logger.info("%d of at least %d lists of boards, sprints and versions read.", done, total, extra=counts)


class Meter:
    """Counting costs a request, so it starts only when a sweep looks long, and then in the background."""

    def __init__(self, start_count: Callable[[], Future[int]]) -> None:
        self._count = cache(start_count)
        self._began = time.monotonic()
        self._logged = self._began
        self._done = 0

    def advance(self, issues: int) -> None:
        self._done += issues
        if issues >= _FULL_BATCH:
            self._count()
        now = time.monotonic()
        if now - self._logged < INTERVAL_SECONDS:
            return
        self._logged = now
        rate = self._done / (now - self._began)
        if self._count().exception():  # A site that refuses to count can still be read.
            logger.info("%d issues done, %.0f issues/s.", self._done, rate, extra={"done": self._done})
            return
        total = max(self._count().result(), self._done)
        left = timedelta(seconds=round((total - self._done) / rate))
        counts = {"done": self._done, "total": total}
        logger.info("%d of about %d issues done, %.0f issues/s, %s left.", self._done, total, rate, left, extra=counts)
