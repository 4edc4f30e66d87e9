"""One sync, from Jira to the report."""

from __future__ import annotations

import importlib
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import filelock

from tap_jira_flow.commands._alerts import StillRunningError
from tap_jira_flow.commands.sync import state
from tap_jira_flow.commands.sync.job import Job
from tap_jira_flow.commands.sync.pipe import extract_and_load
from tap_jira_flow.commands.sync.progress import ProgressLine
from tap_jira_flow.errors import FailedCheckError
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.unfit import mark_if_unfit

if TYPE_CHECKING:
    from tap_jira_flow.warehouse.verdict import Verdict

_MOST_MINUTES_WAITING = 15
_LOADS_PER_COMPACTION = 24  # A day of hourly ones.


def run_job(job: Job, announce: Callable[[Verdict, Path | str], None], *, full_refresh: bool) -> None:
    """`announce` gets what the transform found and where the report is, as soon as that is written."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that the processes are stopped too.
    progress = ProgressLine()
    try:
        with _alone(job, progress):
            _extract(job, progress, full_refresh=full_refresh)
            try:
                verdict, report = _measure(job, progress)
            except FailedCheckError as failure:
                if not _can_mend(job, failure):
                    raise
                progress.say(str(failure).partition(". ")[0] + ".")
                _extract(job, progress, full_refresh=False)
                verdict, report = _measure(job, progress)
            progress.show("")
            announce(verdict, report)
            _compact_if_due(job, progress)
    finally:
        progress.show("")


def _extract(job: Job, progress: ProgressLine, *, full_refresh: bool) -> None:
    progress.show("Reading Jira...")
    saved = {} if full_refresh else state.load(job.data, job.state_file)
    extract_and_load(job, saved, progress, meanwhile=_import_the_rest)


def _can_mend(job: Job, failure: FailedCheckError) -> bool:
    """Only a regular sync can. It keeps its start, which --full-refresh would forget."""
    if any(Settings.load_one(name, job.tap_config) for name in ("replay", "end_date")):
        return False
    return mark_if_unfit(Folder(Settings.load_one("raw_path", job.tap_config), "raw_path"), failure)


def _import_the_rest() -> None:
    """DuckDB is slow to import, and until the loader is done this process has nothing else to do."""
    importlib.import_module("tap_jira_flow.warehouse.database")
    importlib.import_module("tap_jira_flow.report.render")


def _measure(job: Job, progress: ProgressLine) -> tuple[Verdict, Path | str]:
    from tap_jira_flow.report.render import write_report
    from tap_jira_flow.warehouse.database import build

    progress.show("Measuring...")
    verdict = build(job.definitions)
    progress.show("Drawing the report...")
    return verdict, write_report(job.definitions.database, job.definitions.output)


def _compact_if_due(job: Job, progress: ProgressLine) -> None:
    loads = len(job.data.find("runs", ".parquet"))  # Each adds a file there.
    if loads > _LOADS_PER_COMPACTION:
        from tap_jira_flow.commands.compact.run import compact

        progress.show("Compacting...")
        progress.say(compact(job.data).summary)


@contextmanager
def _alone(job: Job, progress: ProgressLine) -> Iterator[None]:
    """An object store has no locks, so there the lock lies beside the database and holds for this machine."""
    folder = Path(job.data.root, state.FOLDER) if job.data.is_local else local_path(job.definitions.database).parent
    lock = filelock.FileLock(folder / ".sync.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress.say(f"Another sync of {job.data.root} is running. Waiting for it.")
        try:
            lock.acquire(timeout=_MOST_MINUTES_WAITING * 60)
        except filelock.Timeout:
            refusal = f"The other sync is still running after {_MOST_MINUTES_WAITING} minutes."
            raise StillRunningError(refusal) from None
    try:
        yield
    finally:
        lock.release()
