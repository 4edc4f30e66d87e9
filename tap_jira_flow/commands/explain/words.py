"""Puts one issue's facts into words. Times are shown in the zone of its own calendar."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime
from zoneinfo import ZoneInfo

from tap_jira_flow.commands.explain.facts import IssueFacts, Row
from tap_jira_flow.settings.calendars import WEEKDAYS
from tap_jira_flow.settings.hours import Hours
from tap_jira_flow.settings.overrides import OVERRIDABLE
from tap_jira_flow.wording.issues import chance_sentence

_DAY_MS = 86_400_000
_HOUR_MS = 3_600_000
_MOST_DATES = 12
_FINISHED_BY = {
    None: "not set: the resolution date, unless the issue is open again",
    "resolution": "resolution: the resolution date, as it stands",
    "status": "status: the start of the last run of done statuses",
}


class Explanation:
    def __init__(self, facts: IssueFacts) -> None:
        self._facts = facts
        self._issue = facts.issue
        self._zone = ZoneInfo(facts.calendar["timezone"])

    def lines(self) -> Iterator[str]:
        issue = self._issue
        yield f"{issue['issue_key']}  {issue['summary'] or ''}".rstrip()
        resolution = f"resolution {issue['resolution']}" if issue["resolution"] else "no resolution"
        yield f"{issue['issue_type']}, team {issue['team']}; now {issue['status']}, {resolution}."
        if self._facts.chances:
            yield chance_sentence({row["weeks"]: row["chance"] for row in self._facts.chances})
        yield f"As of the sync of {self._time(self._facts.sync['synced_at'])}. Times are in {self._zone.key}."
        sections = {
            "Needs attention": (f"{row['reason']:<11}{row['detail']}" for row in self._facts.attention),
            "Timeline, with calendar days": self._timeline(),
            f"Definitions, from {self._origin()}": self._definitions(),
            "Clocks, in business days": self._clocks(),
            "Targets, in business hours": self._targets(),
            "Waits for blockers, in business days": self._waits(),
            "Days left out": self._days_left_out(),
            "Where it counts": self._counting(),
            "Findings": self._findings(),
        }
        for heading, content in sections.items():
            lines = [f"  {line}".rstrip() for line in content]
            if lines:
                yield from ["", heading, *lines]

    def _timeline(self) -> Iterator[str]:
        width = max(len(visit["status"]) for visit in self._facts.visits)
        start = next((visit for visit in self._facts.visits if visit["is_started"]), None)
        for visit in self._facts.visits:
            end = visit["exited_at"] or self._facts.sync["synced_at"]
            days = (end - visit["entered_at"]) / _DAY_MS
            notes = ["cycle starts"] if visit is start else []
            notes += _notes(visit)
            stay = f"{visit['status']:<{width}}  {max(days, 0):7.2f}"
            yield f"{self._time(visit['entered_at'])}  {stay}  {', '.join(notes)}"

    def _origin(self) -> str:
        if not self._issue["override"]:
            return "the top level"
        selectors = self._facts.selectors
        names = dict.fromkeys(row[kind] for kind in ("project", "team") for row in selectors if row[kind])
        return f"override {self._issue['override']} ({', '.join(names)}) and the top level"

    def _definitions(self) -> Iterator[str]:
        for setting in OVERRIDABLE:
            values = sorted(row["value"] for row in self._facts.definitions if row["setting"] == setting)
            if values:
                yield f"{setting:<21}{', '.join(values)}"
        yield f"{'finished_by':<21}{_FINISHED_BY[self._issue['finished_by']]}"
        days = ", ".join(WEEKDAYS[row["iso_day"] - 1][:3].title() for row in self._facts.working_days)
        country = self._facts.calendar["holiday_country"]
        holidays = f", less the holidays of {country}" if country else ""
        yield f"{'working_days':<21}{days}{holidays}"
        hours = Hours(self._facts.calendar["opens_minute"], self._facts.calendar["closes_minute"])
        yield f"{'working_hours':<21}{hours}, so a business day is {(hours.closes - hours.opens) / 60:.4g} hours"

    def _clocks(self) -> Iterator[str]:
        issue = self._issue
        yield self._clock("Lead time", "lead", issue["created"], issue["closed_at"])
        yield self._clock("Cycle time", "cycle", issue["started_at"], issue["closed_at"])
        if issue["ended_at"] is None:
            yield self._clock("Age", "age", issue["started_at"], self._facts.sync["synced_at"])
        if issue["blocked_business_days"] is not None:
            yield f"{'Blocked':<11}{issue['blocked_business_days']:7.2f}  of that, flagged or in a blocked status"
        for spell in self._facts.spells:
            causes = {"flagged": spell["was_flagged"], "in a blocked status": spell["was_in_blocked_status"]}
            cause = " and ".join(name for name, applies in causes.items() if applies)
            yield f"{'':<11}{spell['blocked_business_days']:7.2f}  {self._span(spell)}, {cause}"
        if issue["waiting_business_days"] is not None:
            yield f"{'Waiting':<11}{issue['waiting_business_days']:7.2f}  of that, blocked or in a waiting status"
        if issue["resolved_at"] not in {None, issue["closed_at"]}:
            yield f"Jira's resolution date, {self._time(issue['resolved_at'])}, is not used."

    def _clock(self, label: str, clock: str, start: int, end: int) -> str:
        days = self._issue[f"{clock}_business_days"]
        if days is None:
            return f"{label:<11}{'none':>7}  {self._why_none(clock)}"
        span = f"{self._time(start)} to {self._time(end)}"
        if end <= start:
            return f"{label:<11}{days:7.2f}  {span}: it finished no later than it began"
        return f"{label:<11}{days:7.2f}  {span}, or {(end - start) / _DAY_MS:.2f} calendar days"

    def _why_none(self, clock: str) -> str:
        issue = self._issue
        if clock != "lead" and issue["started_at"] is None:
            return "It never entered a Started status."
        if issue["doubt"] == "open_again":
            return "It is open again, so its old resolution date does not count."
        if issue["done_at"] is not None:
            return "It is done, but has no resolution date. With finished_by: status, it would have finished."
        return "It has not finished."

    def _targets(self) -> Iterator[str]:
        for row in self._facts.targets:
            yield f"{row['target']}: {row['clock']} clock, within {_hours(row['within_ms'])}. {_outcome(row)}."
            if row["began_at"] is not None:
                paused = f", less {_hours(row['paused_ms'])} paused" if row["paused_ms"] else ""
                yield f"  {_hours(row['taken_ms'])} taken, {self._span(row)}{paused}"

    def _waits(self) -> Iterator[str]:
        for row in self._facts.waits:
            blocker = f"{row['blocker_key']:<11}"
            if not row["is_wait"]:
                yield f"{blocker}{'none':>7}  It was linked after one of the two had ended."
            elif row["waited_ms"] is None:
                yield f"{blocker}{'unknown':>7}  It is done, but the extracts do not say since when."
            else:
                undated = "" if row["is_link_dated"] else "; the link has no date, so from the later creation"
                yield f"{blocker}{row['waited_ms'] / _DAY_MS:7.2f}  {self._span(row)}{undated}"

    def _span(self, row: Row) -> str:
        end = self._time(row["ended_at"]) if row["ended_at"] else "the last sync"
        return f"{self._time(row['began_at'])} to {end}"

    def _days_left_out(self) -> Iterator[str]:
        issue = self._issue
        starts = {}
        if issue["closed_at"] is not None:
            starts = {"Lead time": issue["created"], "Cycle time": issue["started_at"]}
        elif issue["age_business_days"] is not None:
            starts = {"Age": issue["started_at"]}
        end = issue["closed_at"] or self._facts.sync["synced_at"]
        for label, start in starts.items():
            if start is not None and start < end:
                yield f"{label:<11}{self._days_off_between(start, end)}."

    def _days_off_between(self, start: int, end: int) -> str:
        first_day = self._day(start)
        last_day = self._day(end - 1)
        days_off = [row["day"] for row in self._facts.days_off if first_day <= row["day"] <= last_day]
        working_days = {row["iso_day"] for row in self._facts.working_days}
        by_kind = {
            "Weekends": [day for day in days_off if day.isoweekday() not in working_days],
            "Holidays": [day for day in days_off if day.isoweekday() in working_days],
        }
        parts = [f"{kind}: {_dates(days)}" for kind, days in by_kind.items() if days]
        return ". ".join(parts) or "None"

    def _counting(self) -> Iterator[str]:
        issue = self._issue
        sync = self._facts.sync
        window = f"the window, {self._time(sync['window_start'])} to {self._time(sync['window_end'])}"
        if issue["left_out_by"] == "issue_levels":
            yield f"In no figure: issue_levels does not have its level, {issue['issue_level']}."
        elif issue["left_out_by"]:
            yield f"In no figure: {issue['left_out_by']} has {issue['issue_type']}."
        elif self._facts.is_in_cohort:
            yield f"In the cohort: it finished in {window}."
            yield self._among_the_timed()
        elif issue["dropped_by"] == "exclude_statuses":
            yield f"Not in the cohort: exclude_statuses has {issue['status']}."
        elif issue["dropped_by"]:
            yield f"Not in the cohort: exclude_resolutions has {issue['resolution']}."
        elif issue["closed_at"] is not None:
            yield f"Not in the cohort: it finished outside {window}."
        elif issue["is_parked"]:
            yield f"In aging work as parked, and not in WIP: it started, and is back in {issue['status']}."
        elif issue["age_business_days"] is not None:
            yield "In WIP and aging work."
        else:
            yield "Neither in the cohort nor in WIP."

    def _among_the_timed(self) -> str:
        project = self._facts.project
        among = "Not among" if self._issue["cycle_business_days"] is None else "Among"
        return (
            f"{among} the {project['started']:,} of {project['resolved']:,} finished issues"
            f" of {self._issue['project_key']} with a cycle time."
        )

    def _findings(self) -> Iterator[str]:
        for row in self._facts.findings:
            yield f"{row['finding']}. {row['advice'] or ''}"

    def _time(self, epoch_ms: int) -> str:
        return f"{datetime.fromtimestamp(epoch_ms // 1000, self._zone):%a %Y-%m-%d %H:%M}"

    def _day(self, epoch_ms: int) -> date:
        return datetime.fromtimestamp(epoch_ms // 1000, self._zone).date()


def _notes(visit: Row) -> list[str]:
    notes = [role for role in ("upstream", "waiting", "blocked") if visit[f"is_{role}"]]
    if visit["progress"] == "parked":
        notes.append("parked")
    if visit["is_inferred"]:
        notes.append("not in the history, so put at the latest time possible")
    elif visit["logged_status"] not in {None, visit["status"]}:
        notes.append(f"then called {visit['logged_status']}")
    if visit["exited_at"] is None:
        notes.append("so far")
    return notes


def _outcome(target: Row) -> str:
    if target["began_at"] is None:
        return "Not timed: it never entered a Started status"
    if target["is_met"]:
        return "Met"
    left_ms = target["within_ms"] - target["taken_ms"]
    if not target["is_running"]:
        return f"Missed by {_hours(-left_ms)}"
    state = "Paused" if target["is_paused"] else "Running"
    return f"{state}, and over by {_hours(-left_ms)}" if left_ms < 0 else f"{state}, with {_hours(left_ms)} left"


def _hours(ms: int) -> str:
    return f"{ms / _HOUR_MS:.2f}"


def _dates(days: list[date]) -> str:
    if len(days) > _MOST_DATES:
        return f"{len(days)} days, from {days[0]} to {days[-1]}"
    return ", ".join(map(str, days))
