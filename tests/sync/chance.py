"""Puts a seed in charge of all that otherwise differs between two runs: clocks, file names and the order of threads."""

import itertools
import math
import uuid
from concurrent.futures import Executor, Future
from datetime import datetime

from tap_jira_flow.jira import site as connection
from tap_jira_flow.loaders import base
from tap_jira_flow.simulator.site import HOUR
from tap_jira_flow.sync import ledger, lookups, meter

MS_PER_REQUEST = 20


class Task(Future):
    """Runs in the thread that first needs its outcome."""

    def __init__(self, work):
        super().__init__()
        self._work = work

    def run(self):
        if self.done():
            return
        try:
            self.set_result(self._work())
        except Exception as error:  # noqa: BLE001
            self.set_exception(error)

    def result(self, timeout=None):
        self.run()
        return super().result()

    def exception(self, timeout=None):
        self.run()
        return super().exception()


class SeededPool(Executor):
    """A thread may run at once, or as late as it can. Here the seed picks which."""

    def __init__(self, rng):
        self._rng = rng

    def submit(self, work, /, *args, **options):
        task = Task(lambda: work(*args, **options))
        if self._rng.random() < 0.5:
            task.run()
        return task


class MachineClock:
    """Keeps the right time while Jira's is wrong."""

    def __init__(self, site):
        self._site = site
        self.ms_behind_jira = 0

    def monotonic(self):
        return (self._site.now() - self.ms_behind_jira) / 1000

    def now(self, zone):
        return datetime.fromtimestamp(self.monotonic(), zone)


def remove_chance(monkeypatch, jira, rng):
    """Gives the machine's clock."""
    monkeypatch.setattr(connection, "ThreadPoolExecutor", lambda *_: SeededPool(rng))
    monkeypatch.setattr(lookups, "wait_for_lists", lambda tasks, _: [task.run() for task in tasks])
    numbers = itertools.count()
    monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(hex=f"{next(numbers):04x}".ljust(32, "0")))
    monkeypatch.setattr(base, "RELEASE_INTERVAL_SECONDS", math.inf)
    monkeypatch.setattr(meter, "INTERVAL_SECONDS", math.inf)
    return _let_requests_move_the_clock(monkeypatch, jira)


def _let_requests_move_the_clock(monkeypatch, jira):
    site = jira.site
    site.clock_offset = site.now() // HOUR * HOUR
    site.is_clock_stopped = True
    respond = jira.respond

    def respond_in_time(*request):
        site.clock_offset += MS_PER_REQUEST
        return respond(*request)

    monkeypatch.setattr(jira, "respond", respond_in_time)
    machine_clock = MachineClock(site)
    monkeypatch.setattr(ledger, "time", machine_clock)
    monkeypatch.setattr(ledger, "datetime", machine_clock)
    return machine_clock
