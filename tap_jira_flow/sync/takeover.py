"""Fits the saved progress to today's settings, projects and clock, or begins a new chain where it cannot."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from tap_jira_flow.errors import SettingError
from tap_jira_flow.model.timestamps import iso
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.sync.bookmark import Bookmark, MissingProject, Progress, Sweep, digest, stored_setting

logger = logging.getLogger(__name__)

SYNC = "sync"
REWIND = "rewind"
BACKFILL = "backfill"


@dataclass(frozen=True)
class ConsumerNeeds:
    """What the consumer of a sync needs from it."""

    replication_key: str
    fields: Sequence[str]  # Jira's ids, or the names of `model.columns`.
    streams: Collection[str] = ()
    # Whether the rows are to mirror Jira, as opposed to being a feed of events. Only then is there bookkeeping.
    keeps_tables: bool = False
    # Anything else that decides which rows come out. When it changes, the scope is read again.
    selection: Sequence[str] = ()
    # A follower wants changes as they come, with no reading again for a wider scope.
    is_follower: bool = False
    most_bookmark_bytes: int | None = None


@dataclass(frozen=True)
class Circumstances:
    """What a run finds as it begins."""

    site: str
    account: str
    now: datetime  # Jira's.
    machine_now: datetime
    project_ids: Mapping[str, str]  # By the key as typed, of those that Jira shows.
    run_to_follow: Callable[[str], str | None]  # The last stored run, if a chain no longer fits the store.


class Takeover:
    def __init__(
        self, found: Bookmark | datetime | None, settings: Settings, needs: ConsumerNeeds, today: Circumstances
    ) -> None:
        self._settings = settings
        self._needs = needs
        self._today = today
        self._now = today.now
        self._keys = list(today.project_ids)
        self._start_setting = stored_setting(settings.start_date)
        self._fingerprint = _fingerprint(settings, needs, today.account)
        self.end = settings.end_date.at(today.now) if settings.end_date else None
        self.mode = BACKFILL if self.end else REWIND if isinstance(found, datetime) else SYNC
        self._clock_lead = today.now - today.machine_now
        self.is_caught_up = False
        self.reads_everything = False
        self.dropped_before: datetime | None = None
        missing = self._missing_projects(found.progress) if isinstance(found, Bookmark) else []
        self._take_over(found)
        self._progress.project_keys = self._keys
        self._progress.project_ids = list(today.project_ids.values())
        self._progress.missing_projects = missing
        self._progress.clock_lead_seconds = int(self._clock_lead.total_seconds())

    @property
    def _progress(self) -> Progress:
        return self.bookmark.progress

    def is_time_to_reconcile(self) -> bool:
        # A little early, or a daily schedule would miss a daily interval by seconds on every other day.
        interval = timedelta(hours=self._settings.reconcile_interval_hours) * 0.99
        last = self._progress.reconciled_at
        return self._progress.must_reconcile or last is None or abs(self._now - last) >= interval

    def _take_over(self, found: Bookmark | datetime | None) -> None:
        start = self._settings.start_date.at(self._now)
        if isinstance(found, datetime):
            logger.info("Reading the whole scope's changes since %s.", iso(found))
            self._begin(start, read_from=min(found, self._now))
        elif found is None:
            self._begin(start, read_from=start)
        elif found.progress.site != self._today.site:
            other = found.progress.site
            if self._needs.is_follower:
                raise SettingError(f"The cursor belongs to {other}, not {self._today.site}. Give each site its own.")
            logger.warning("The state belongs to %s, so this site is read from start_date.", other)
            self._begin(start, read_from=start)
        else:
            self.bookmark = found
            self._follow_project_ids()
            if self.mode == BACKFILL:
                self._continue_backfill(start)
            elif self._needs.keeps_tables:
                self._continue_sync(start)
            else:
                self._continue_feed(start)

    def _begin(self, start: datetime, *, read_from: datetime) -> None:
        """Starts a new chain, which reads the whole scope."""
        with_older_wip = self._needs.keeps_tables and self.mode == SYNC
        progress = Progress(
            site=self._today.site,
            fingerprint=self._fingerprint,
            project_keys=self._keys,
            start_setting=self._start_setting,
            start=start,
            read_from=read_from,
            synced_at=min(self._now, self.end or self._now),
            pending=[Sweep(self._now, read_from, self.end, with_older_wip)],
            reconciled_at=self._now,
            is_established=self.mode != BACKFILL,
        )
        self.bookmark = Bookmark(progress)
        self.reads_everything = True
        self.is_caught_up = True

    def _begin_again(self, start: datetime, *, read_from: datetime) -> None:
        """A new chain on the same site, which sorts after the old one and knows the fields that it knew."""
        old = self._progress
        self._begin(start, read_from=read_from)
        self._progress.chain.last_run_id = old.chain.last_run_id
        self._progress.lookups.fields = old.lookups.fields

    def _continue_backfill(self, start: datetime) -> None:
        """One whose end is relative first finishes the period that it began, and after that begins another."""
        progress = self._progress
        was = progress.fingerprint, progress.project_keys, progress.start_setting
        is_same = was == (self._fingerprint, self._keys, self._start_setting)
        end_date = self._settings.end_date
        has_fixed_end = end_date is not None and isinstance(end_date.value, datetime)
        if is_same and (has_fixed_end or progress.pending):
            self.is_caught_up = not has_fixed_end
        else:
            self._begin_again(start, read_from=start)

    def _continue_feed(self, start: datetime) -> None:
        """Events are not sent again for a wrong clock or a project that was away: only those that were missed."""
        progress = self._progress
        if self._is_clock_set_back() and progress.chain.last_run_at:
            progress.synced_at = min(progress.synced_at, progress.chain.last_run_at)
            progress.read_from = min(progress.read_from, progress.chain.last_run_at)
        for project in progress.missing_projects:
            if project.key in self._keys:
                progress.project_keys = sorted([*progress.project_keys, project.key])
                progress.pending.append(Sweep(self._now, project.since, project_keys=[project.key]))
        if self._needs.is_follower:
            self._keep_sweeps_within(progress.project_keys)
        else:
            self._continue_sync(start)

    def _continue_sync(self, start: datetime) -> None:
        old = self._progress
        if old.start_setting != self._start_setting:
            self._move_start(start)
        if self._needs.keeps_tables and self._is_clock_set_back():
            # A relative start may stem from the wrong clock. Yet the wrong one may be today's, so it moves no further.
            latest_now = max(self._now, self._today.machine_now)
            old.start = min(old.start, self._settings.start_date.at(latest_now))
        to_follow = old.chain.id and self._needs.keeps_tables and self._today.run_to_follow(old.chain.id)
        if to_follow:
            old.chain.last_run_id = max(to_follow, old.chain.last_run_id or "")
        reason = "The state no longer fits the stored data" if to_follow else self._reason_to_refresh()
        if reason:
            logger.warning("%s, so everything is read again.", reason)
            self._begin_again(old.start, read_from=old.scope_from)
        elif self._keys != old.project_keys:
            self._change_projects()

    def _reason_to_refresh(self) -> str | None:
        old = self._progress
        if old.fingerprint != self._fingerprint or (old.project_keys and not self._keys):
            return "The scope, account, columns or stream maps have changed"
        if not self._needs.keeps_tables:
            return None
        if self._is_clock_set_back():  # Edits since then were missed, and stored versions would outrank true ones.
            return f"Jira's clock has gone back since it showed {iso(old.synced_at)}"
        if old.is_outranked and self.is_time_to_reconcile():  # No sooner, since many issues may be like that.
            return "Issues that a wrong clock had dated in the future have changed"
        return None

    def _is_clock_set_back(self) -> bool:
        """By more than the lookback makes up for, and more than the nodes of a cluster may differ."""
        set_back = self._progress.synced_at - self._now
        earlier_lead = self._progress.clock_lead_seconds
        if earlier_lead is not None and earlier_lead > 0:  # It may have caught up since. The machine's still shows it.
            set_back = max(set_back, timedelta(seconds=earlier_lead) - max(self._clock_lead, timedelta()))
        return set_back > timedelta(hours=max(self._settings.lookback_hours, 1))

    def _move_start(self, start: datetime) -> None:
        progress = self._progress
        if start < progress.start:
            progress.pending.append(Sweep(self._now, start, max(progress.start, progress.read_from)))
            progress.read_from = min(progress.read_from, start)
            progress.start = start
        # `400 days ago` after `365 days ago` asks for more, even when the tables have grown past both.
        elif start > progress.start_date().at(self._now) or not progress.is_established:
            self.dropped_before = start if progress.is_established else None
            progress.read_from = max(progress.read_from, start)
            progress.start = start
            progress.older_ids = None  # Those that are older from now on have not appeared.
            progress.pending = [each for each in progress.pending if not each.updated_to or each.updated_to > start]
            for sweep in progress.pending:
                sweep.updated_from = max(sweep.updated_from, start)
            if self.dropped_before and self._needs.keeps_tables:
                # The tables drop all that is older, so the issues of open epics and versions must be found anew.
                progress.pending.append(Sweep(self._now, start, with_older_wip=True, again=""))
        progress.start_setting = self._start_setting
        self.bookmark.seen = {}

    def _follow_project_ids(self) -> None:
        """Calls each project by the key that is typed for it now. A key that has passed to another project is new."""
        progress = self._progress
        if not progress.project_ids:
            return
        typed = {id_: key for key, id_ in self._today.project_ids.items()}
        # An id stands in for the key of a project that has left the scope.
        renamed = {key: typed.get(id_, id_) for key, id_ in progress.known_projects().items() if id_}
        progress.project_keys = sorted({renamed[key] for key in progress.project_keys})
        for sweep in progress.pending:
            sweep.project_keys = sweep.project_keys and [renamed.get(key, key) for key in sweep.project_keys]

    def _change_projects(self) -> None:
        progress = self._progress
        before = progress.project_keys or self._keys
        self._keep_sweeps_within(before)
        added = [key for key in self._keys if key not in before]
        if added:
            progress.pending.append(Sweep(self._now, progress.scope_from, None, self._needs.keeps_tables, added))
            progress.older_ids = None  # Their older issues have not appeared, but were never asked for.
        progress.must_reconcile = True

    def _keep_sweeps_within(self, before: Sequence[str]) -> None:
        """What is left undone concerns only the projects that were in the scope and still are."""
        progress = self._progress
        if not self._keys or self._keys == before:
            return
        for sweep in progress.pending:
            sweep.project_keys = [key for key in sweep.project_keys or before or self._keys if key in self._keys]
        progress.pending = [sweep for sweep in progress.pending if sweep.project_keys]

    def _missing_projects(self, saved: Progress) -> list[MissingProject]:
        since = max(saved.watermark - timedelta(hours=self._settings.lookback_hours), saved.read_from)
        earlier = {each.key: each for each in saved.missing_projects}
        keys = [key for key in self._settings.project_keys if key not in self._keys]
        for key in keys:
            logger.warning(
                "Jira no longer shows the project %s. If that is for good, take it out of project_keys.", key
            )
        return [earlier.get(key) or MissingProject(key, since) for key in keys]


def _fingerprint(settings: Settings, needs: ConsumerNeeds, account: str) -> str:
    overrides = [settings.team_field, settings.sprint_field, settings.story_points_field, settings.flagged_field]
    fields = [*overrides, settings.extra_fields, sorted(settings.history_fields)]
    end = settings.end_date and str(settings.end_date)
    return digest([account, settings.jql, end, needs.selection, needs.keeps_tables and fields])
