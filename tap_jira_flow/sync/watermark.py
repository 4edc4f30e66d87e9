"""Works out, from the saved progress and the settings, which periods a run must read. All times are Jira's."""

from __future__ import annotations

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.timestamps import EPOCH, epoch_ms, iso
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.sync import bookmark
from tap_jira_flow.sync.bookmark import Progress, Sweep

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Purpose:
    """What the consumer of a sync needs from it."""

    replication_key: str
    fields: Sequence[str]
    optional_columns: Sequence[str] = ()
    history: bool = False
    reconciles: bool = False
    # Anything else that decides which rows come out. When it changes, the scope is read again.
    selection: Sequence[str] = ()
    # A follower wants changes as they come: no older work in progress, and no reading again for a wider scope.
    is_follower: bool = False
    most_bookmark_bytes: int | None = None


class Watermark:
    def __init__(
        self, saved: Mapping[str, Any], settings: Settings, purpose: Purpose, *, site: str, account: str, now: datetime
    ) -> None:
        self._settings, self._purpose, self._now = settings, purpose, now
        self._lookback = timedelta(hours=settings.lookback_hours)
        self.end = settings.end_date.at(now) if settings.end_date else None
        self.dropped_before: datetime | None = None
        self.reads_everything = self._is_caught_up = False
        self.seen: dict[str, int] = {}
        fields = [settings.team_field, settings.sprint_field, settings.story_points_field, settings.extra_fields]
        ingredients = [
            account,
            settings.jql,
            self.end and iso(self.end),
            purpose.selection,
            purpose.reconciles and fields,
        ]
        fingerprint = hashlib.sha256(json.dumps(ingredients).encode()).hexdigest()[:16]
        start, keys = settings.start_date.at(now), list(settings.project_keys)
        self.progress = Progress(site, fingerprint, keys, str(settings.start_date), start, start, now, pending=[])

        found = bookmark.load(saved)
        if isinstance(found, datetime):
            logger.info("The bookmark is a bare date, so the whole scope is read from %s.", iso(found))
            self._begin(min(found, now), with_older_wip=False)
        elif found and found[0].site == site:
            self._continue(*found)
        else:
            if found and purpose.is_follower:
                raise SettingError(f"The cursor belongs to {found[0].site}, not {site}. Give each site its own.")
            if found:
                logger.warning("The state belongs to %s, so this site is read from start_date.", found[0].site)
            self._begin(start, with_older_wip=True)
        if self.end and self.end <= self.progress.floor:
            raise SettingError(f"end_date ({iso(self.end)}) is not after start_date ({iso(self.progress.floor)}).")

    @property
    def is_reconciliation_due(self) -> bool:
        # A little early, or a daily schedule would miss a daily interval by seconds on every other day.
        interval = timedelta(hours=self._settings.reconcile_interval_hours) * 0.99
        last = self.progress.reconciled_at
        return self._purpose.reconciles and not self.end and (last is None or abs(self._now - last) >= interval)

    def next_sweep(self) -> Sweep | None:
        """What earlier runs left undone comes first, then whatever has changed since the last of them."""
        progress = self.progress
        if not progress.pending and not self._is_caught_up:
            # Jira's clock may have been set back.
            progress.synced_at = min(progress.synced_at, self._now)
            progress.pending.append(Sweep(self._now, max(progress.floor, self._horizon), self.end))
            progress.synced_at, self._is_caught_up = min(self._now, self.end or self._now), True
        return progress.pending[0] if progress.pending else None

    def note_written(self, sweep: Sweep, issues: Sequence[Issue]) -> None:
        sweep.created_from = max(issue.created for issue in issues)
        horizon = self._horizon
        self.seen.update((issue.id, epoch_ms(issue.updated)) for issue in issues if issue.updated >= horizon)

    def note_finished(self, *, reconciled: bool) -> None:
        horizon = epoch_ms(self._horizon)
        self.seen = {id_: updated for id_, updated in self.seen.items() if updated >= horizon}
        self.progress.is_established = not self.end
        if reconciled:
            self.progress.reconciled_at = self._now

    def dump(self) -> dict[str, Any]:
        return bookmark.dump(self._purpose.replication_key, self.progress, self.seen, self._purpose.most_bookmark_bytes)

    @property
    def _horizon(self) -> datetime:
        """Where the next lookback starts."""
        return max(self.progress.synced_at - self._lookback, EPOCH).replace(microsecond=0)

    def _begin(self, start: datetime, *, with_older_wip: bool) -> None:
        progress = self.progress
        progress.floor, progress.synced_at = start, min(self._now, self.end or self._now)
        progress.pending = [
            Sweep(self._now, start, self.end, with_older_wip and self._purpose.reconciles and not self.end)
        ]
        progress.reconciled_at, self.seen = None, {}
        self.reads_everything = self._is_caught_up = True

    def _continue(self, old: Progress, seen: dict[str, int]) -> None:
        new, self.progress, self.seen = self.progress, old, seen
        if self._purpose.is_follower:
            old.project_keys = new.project_keys
            return
        is_other_scope = new.fingerprint != old.fingerprint or (bool(old.project_keys) and not new.project_keys)
        if new.start_setting != old.start_setting or (is_other_scope and self.end):
            self._move_start(new.start, new.start_setting)
        old.is_established |= is_other_scope or new.project_keys != old.project_keys
        if is_other_scope:
            logger.info("The scope, account or selection has changed, so everything is read again.")
            old.fingerprint, old.project_keys = new.fingerprint, new.project_keys
            self._begin(old.start, with_older_wip=True)
        elif new.project_keys != old.project_keys:
            self._change_projects(new.project_keys)

    def _move_start(self, start: datetime, setting: str) -> None:
        progress = self.progress
        if start < progress.start:
            progress.pending.append(Sweep(self._now, start, max(progress.start, progress.floor)))
            progress.floor = min(progress.floor, start)
        elif start > progress.start:
            # Only a regular sync narrows the tables. A backfill, or the run after one, removes nothing.
            self.dropped_before = start if progress.is_established and not self.end else None
            progress.floor = max(progress.floor, start)
            progress.pending = [s for s in progress.pending if not s.updated_to or s.updated_to > start]
            for sweep in progress.pending:
                sweep.updated_from = max(sweep.updated_from, start)
        progress.start, progress.start_setting, self.seen = start, setting, {}

    def _change_projects(self, keys: list[str]) -> None:
        progress = self.progress
        before = progress.project_keys or keys
        for sweep in progress.pending:
            sweep.project_keys = [key for key in sweep.project_keys or before if key in keys]
        progress.pending = [sweep for sweep in progress.pending if sweep.project_keys]
        if added := [key for key in keys if key not in before]:
            start = min(progress.start, progress.floor)
            progress.pending.append(Sweep(self._now, start, self.end, not self.end, added))
        progress.project_keys, progress.reconciled_at = keys, None
