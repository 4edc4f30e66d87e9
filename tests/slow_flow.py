"""The flow measures, worked out issue by issue and day by day, without the product's code."""

import itertools
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import oracle
import pytest

WEEKS = {"Mon-Fri": (1, 2, 3, 4, 5), "Sun-Thu": (7, 1, 2, 3, 4), "Mon-Sat": (1, 2, 3, 4, 5, 6)}
STATUS_LISTS = ("started", "upstream", "waiting", "blocked")


def office_days(start, end, zone, hours, holidays=(), working_days=WEEKS["Mon-Fri"]):
    """Stretches the office hours over the whole of their day, and then counts business days."""

    def stretched(moment):
        local = moment.astimezone(zone).replace(tzinfo=None)
        opens, closes = (datetime.combine(local, time.fromisoformat(each)) for each in hours.split("-"))
        share = min(max((local - opens) / (closes - opens), 0), 1)
        return datetime.combine(local, time(), timezone.utc) + timedelta(days=share)

    return oracle.business_days(stretched(start), stretched(end), timezone.utc, holidays, working_days)


@dataclass
class Work:
    """One issue. A visit is (entered, status, category), and a flag is (since, is set)."""

    id: str
    project: str
    team: str | None
    type: str
    level: str
    visits: list
    resolved: datetime | None
    resolution: str | None
    flags: list = field(default_factory=list)
    rules: dict = field(default_factory=dict)

    def visit_at(self, moment):
        return ([None] + [visit for visit in self.visits if visit[0] <= moment])[-1]

    def is_blocked_at(self, moment):
        flags = [False] + [is_set for since, is_set in self.flags if since <= moment]
        return flags[-1] or self.visit_at(moment)[1] in self.rules.get("blocked", ())

    def start_index(self):
        return next((n for n, visit in enumerate(self.visits) if visit[1] in self.rules["started"]), None)

    def started(self):
        return None if self.start_index() is None else self.visits[self.start_index()][0]

    def done_since(self):
        run = list(itertools.takewhile(lambda visit: visit[2] == "done", reversed(self.visits)))
        return run[-1][0] if run else None

    def closed(self):
        if self.rules.get("finished_by") == "status":
            return self.done_since()
        if self.rules.get("finished_by") == "resolution" or self.done_since() or not self.resolved:
            return self.resolved
        moved_since = self.visits[-1][0] > self.resolved + timedelta(minutes=1)
        return None if moved_since or not self.resolution else self.resolved

    def ended(self):
        return self.closed() or self.done_since()

    def days(self, start, end):
        zone = ZoneInfo(self.rules.get("timezone", "UTC"))
        holidays = {date.fromisoformat(day) for day in self.rules.get("holidays", ())}
        (week,) = self.rules.get("working_days", ["Mon-Fri"])
        if "working_hours" in self.rules:
            return office_days(start, end, zone, self.rules["working_hours"], holidays, WEEKS[week])
        return oracle.business_days(start, end, zone, holidays, WEEKS[week])

    def clocks_from_start(self, end):
        """The cycle or the age, and the blocked part of it."""
        start = self.started()
        if start is None:
            return None, None
        changes = sorted(moment for moment, *_ in [*self.visits, *self.flags] if start < moment < end)
        pieces = itertools.pairwise([start, *changes, end])
        return self.days(start, end), sum(self.days(*piece) for piece in pieces if self.is_blocked_at(piece[0]))


class SlowFlow:
    def __init__(self, works, definitions, window_start, synced_at):
        self.window_start = window_start
        self.synced_at = synced_at
        self.zone = ZoneInfo(definitions.get("timezone", "UTC"))
        for work in works:
            work.rules = definitions | _override_of(work, definitions.get("overrides", ()))
        levels = {"standard", *definitions.get("issue_levels", ())}
        self.works = [w for w in works if w.level in levels and w.type not in w.rules.get("exclude_issue_types", ())]
        self.votes = Counter()
        for work in self.works:
            names = [visit[1] for visit in work.visits]
            for name in set(names):
                is_early = work.start_index() is None or names.index(name) < work.start_index()
                self.votes[work.project, name] += 1 if is_early else -1

    def is_backlog(self, work, visit):
        is_named = any(visit[1] in work.rules.get(setting, ()) for setting in STATUS_LISTS)
        return visit[2] == "new" and not is_named and self.votes[work.project, visit[1]] > 0

    def cohort(self):
        return {
            work.id: (work.days(work.visits[0][0], work.closed()), *work.clocks_from_start(work.closed()))
            for work in self.works
            if work.closed() and self.window_start <= work.closed() < self.synced_at
            if work.resolution not in work.rules.get("exclude_resolutions", ())
        }

    def aging(self):
        return {
            work.id: (self.is_backlog(work, work.visits[-1]), *work.clocks_from_start(self.synced_at))
            for work in self.works
            if work.started() and not work.ended()
        }

    def coverage(self):
        cohort = self.cohort()
        verdicts = []
        for work in self.works:
            aside = [name for setting in STATUS_LISTS[1:] for name in work.rules.get(setting, ())]
            working = [at for at, name, category in work.visits if category == "indeterminate" and name not in aside]
            if working and (work.id in cohort or not work.ended()):
                verdicts.append(bool(work.started()) and work.started() <= working[0])
        return sum(verdicts) / len(verdicts) if verdicts else None

    def day_ends(self):
        day = self.window_start.astimezone(self.zone).date()
        while datetime.combine(day, time(), self.zone) < self.synced_at:
            midnight = datetime.combine(day + timedelta(days=1), time(), self.zone).astimezone(timezone.utc)
            yield day, min(midnight, self.synced_at) - timedelta(microseconds=1)
            day += timedelta(days=1)

    def daily(self):
        """The counts of WIP and parked work, and those of the cumulative flow."""
        progress = Counter()
        flow = Counter()
        day_ends = list(self.day_ends())
        for work in self.works:
            started = work.started()
            closed = work.closed()
            if work.ended() and work.ended() < self.window_start:
                continue
            for day, end in day_ends:
                visit = work.visit_at(end)
                if visit:
                    flow[day, work.project, visit[1]] += 1
                    if started and started <= end and not (closed and closed <= end) and visit[2] != "done":
                        progress[day, work.project, "parked" if self.is_backlog(work, visit) else "wip"] += 1
        return progress, flow

    def assert_equal_to(self, rows):
        """`rows(sql)` reads the product's database."""
        cohort = rows(
            "select issue_id, lead_business_days, cycle_business_days, blocked_business_days from flow_cohort"
        )
        assert len(cohort) == len(self.cohort())
        assert {row[0]: row[1:] for row in cohort} == _roughly(self.cohort())
        aging = rows("select issue_id, is_parked, age_business_days, blocked_business_days from flow_aging_wip")
        assert {row[0]: row[1:] for row in aging} == _roughly(self.aging())
        coverage = rows("select started_coverage from flow_summary where breakdown = 'all'")
        assert coverage == [(pytest.approx(self.coverage()),)]
        progress, flow = self.daily()
        kinds = "(unpivot flow_daily_wip on wip, parked into name kind value issues)"
        assert _counts(rows(f"select day, project_key, kind, sum(issues) from {kinds} group by all")) == progress
        assert (
            _counts(rows("select day, project_key, status, sum(issues) from flow_cumulative_flow group by all")) == flow
        )


def _override_of(work, overrides):
    for entry in overrides:
        if work.project in entry.get("projects", [work.project]) and work.team in entry.get("teams", [work.team]):
            return entry
    return {}


def _roughly(rows):
    return {key: pytest.approx(values, abs=1e-8) for key, values in rows.items()}


def _counts(rows):
    return Counter({row[:-1]: row[-1] for row in rows if row[-1]})
