"""`jira-flow verify`, from the database's path to the findings."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from importlib.metadata import version

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.verify import counts, histories, sprints
from tap_jira_flow.verify.findings import Findings, when
from tap_jira_flow.verify.live import Live
from tap_jira_flow.verify.privacy import discreet
from tap_jira_flow.verify.stored import Stored
from tap_jira_flow.warehouse.database import opened

_HOUR = 3_600_000
_INDEX_LAG = 120_000  # An edit so shortly before the sync may not have reached Jira's search by then.
_HOURS_IN = {"": 1, "h": 1, "hr": 1, "hour": 1, "m": 1 / 60, "min": 1 / 60, "minute": 1 / 60}
_HOURS_IN |= {"s": 1 / 3600, "sec": 1 / 3600, "second": 1 / 3600, "d": 24, "day": 24, "w": 168, "week": 168}


def hours_in(typed: str) -> float:
    """A bare number is hours, as in the settings."""
    parts = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)\s*([a-z]*)", typed.strip().lower())
    unit = parts and (parts[2].removesuffix("s") if len(parts[2]) > 2 else parts[2])
    if not parts or unit not in _HOURS_IN:
        raise SettingError(f"--max-age: {typed!r} is not a length of time such as 90m, 3h or 2 days.")
    return float(parts[1]) * _HOURS_IN[unit or ""]


def check_age(database: str, max_age_hours: float) -> Iterator[Findings]:
    with _stored(database) as stored:
        yield _age(stored, round(time.time() * 1000), max_age_hours)


def compare(database: str, settings: Settings, sample_size: int, max_age_hours: float | None) -> Iterator[Findings]:
    settings.require_scope()
    settings.require_connection()
    with _stored(database) as stored, discreet(settings), Site(settings) as site:
        age = _age(stored, round(site.now.timestamp() * 1000), max_age_hours)
        deployment = "Jira Cloud" if site.is_cloud else f"Jira Data Center {site.version}"
        age.notes.insert(0, f"tap-jira-flow {version('tap-jira-flow')}, {deployment}.")
        yield age
        live = Live(site)
        scope = _scope(stored, site, live)
        findings, edited = counts.compare(stored, live, scope)
        yield findings
        # Suspects join the sample, so that what can be seen from afar is not left to luck.
        suspects = [*stored.contradictory(sample_size), *sorted(counts.misdated(stored, live, scope))[:sample_size]]
        sample = list(dict.fromkeys([*stored.sample(sample_size, scope.project_ids), *suspects]))
        yield histories.compare(stored, live, sample, scope.settled_before)
        yield sprints.compare(stored, live, edited)


@contextmanager
def _stored(database: str) -> Iterator[Stored]:
    with opened(database) as connection:
        yield Stored(lambda sql, values: connection.execute(sql, values).fetchall())


def _age(stored: Stored, now: int, max_age_hours: float | None) -> Findings:
    hours = (now - stored.synced_at) / _HOUR
    findings = Findings("Last sync", [f"{when(stored.synced_at)}, {hours:,.1f} hours ago."])
    findings.advice = "Check that the sync and the transform are running."
    if max_age_hours is not None and hours > max_age_hours:
        findings.differences.append(f"The data is stale: older than {max_age_hours:.4g} hours (--max-age).")
    return findings


def _scope(stored: Stored, site: Site, live: Live) -> counts.Scope:
    settings = site.settings
    project_ids = live.project_ids
    if not settings.project_keys:
        held = stored.project_ids()
        project_ids = [id_ for id_, exists in zip(held, live.each(live.has_project, held), strict=True) if exists]
    then = datetime.fromtimestamp(stored.synced_at / 1000, timezone.utc)  # What `90 days ago` was counted from.
    start = stored.covered_from or round(settings.start_date.at(then).timestamp() * 1000)
    end = stored.synced_at
    if settings.end_date:
        end = min(end, round(settings.end_date.at(then).timestamp() * 1000))
    # Jira's search may know only whole seconds, so the bounds are rounded to where that cannot matter.
    return counts.Scope(
        project_ids,
        settings.jql,
        has_other_projects=not settings.project_keys,
        start=start + -start % 1000,
        takes_unfinished=not settings.end_date,
        settled_before=end - end % 1000 - _INDEX_LAG,
    )
