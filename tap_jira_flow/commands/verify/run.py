"""`jira-flow verify`, from the database's path to the findings."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from tap_jira_flow.commands.verify import histories, links, sprints
from tap_jira_flow.commands.verify.counts import Counts
from tap_jira_flow.commands.verify.findings import HOUR, Findings, when
from tap_jira_flow.commands.verify.live import Live
from tap_jira_flow.commands.verify.privacy import discreet
from tap_jira_flow.commands.verify.scope import Scope
from tap_jira_flow.commands.verify.stored import Stored
from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.warehouse.reading import opened

_SECONDS_BY_UNIT = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["", "h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 24 * 3600),
    **dict.fromkeys(["w", "week", "weeks"], 7 * 24 * 3600),
}


def hours_in(typed: str) -> float:
    """A bare number is hours, as in the settings."""
    parts = re.fullmatch(r"(?P<number>\d{1,9}(?:\.\d+)?)\s*(?P<unit>[a-z]*)", typed.strip().lower())
    if not parts or parts["unit"] not in _SECONDS_BY_UNIT:
        raise SettingError(f"--max-age: {typed!r} is not a length of time such as 90m, 3h or 2 days.")
    return float(parts["number"]) * _SECONDS_BY_UNIT[parts["unit"]] / 3600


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
        scope = Scope.of(settings, stored, live)
        counts = Counts(stored, live, scope)
        yield counts.compare()
        sample = _sample(stored, scope, counts, sample_size)
        issues = live.issues(sample)
        due_until = {id_: counts.due_until(id_) for id_ in sample}
        yield histories.compare(stored, live, issues, due_until)
        yield links.compare(stored, live, issues, due_until)
        yield sprints.compare(stored, live, counts.edited, counts.just_left)


def _sample(stored: Stored, scope: Scope, counts: Counts, size: int) -> list[str]:
    """Suspects join it, so that what can be seen without reading a history is not left to luck."""
    suspects = [*stored.contradictory(size), *sorted(counts.misdated())[:size]]
    return list(dict.fromkeys([*stored.sample(size, scope.project_ids), *suspects]))


@contextmanager
def _stored(database: str) -> Iterator[Stored]:
    with opened(database) as connection:
        yield Stored(lambda sql, values: connection.execute(sql, values).fetchall())


def _age(stored: Stored, now: int, max_age_hours: float | None) -> Findings:
    hours = (now - stored.synced_at) / HOUR
    findings = Findings("Last sync", [f"{when(stored.synced_at)}, {hours:,.1f} hours ago."])
    findings.advice = "Check that the sync and the transform are running."
    if max_age_hours is not None and hours > max_age_hours:
        findings.differences.append(f"The data is stale: older than {max_age_hours:.4g} hours (--max-age).")
    return findings
