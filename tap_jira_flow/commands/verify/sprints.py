"""Holds each board's recent sprints against Jira's own sprint report."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tap_jira_flow.commands.verify.answers import ReportContents, ReportedIssue
from tap_jira_flow.commands.verify.findings import Findings, issues
from tap_jira_flow.commands.verify.live import Live
from tap_jira_flow.commands.verify.stored import Member, Sprint, Stored
from tap_jira_flow.wording.phrases import counted

_SPRINTS_PER_BOARD = 4
_SECONDS_PER_HOUR = 3600
_ADVICE = (
    "Jira works old reports out anew, from today's board. If its columns have changed, sync and transform again. "
    "docs/verify.md lists where Jira's figures can differ."
)


class _Reported(NamedTuple):
    outcome: str
    is_added: bool
    issue: ReportedIssue


class _Pair(NamedTuple):
    """One sprint's issues on both sides, by id."""

    sprint_id: str
    ours: dict[str, Member]
    theirs: dict[str, _Reported]


def compare(stored: Stored, live: Live, edited: set[str], just_left: set[str]) -> Findings:
    """The issues that were edited since the sync, or that have just left its scope, are rightly out of date."""
    findings = Findings("Sprints", advice=_ADVICE)
    sprints = stored.recent_sprints(_SPRINTS_PER_BOARD)
    outdated = edited | just_left
    # No edit can change what happened in a sprint that the sync saw closed.
    asked = live.each(lambda sprint: _pair(live, sprint, just_left if sprint.is_closed else outdated), sprints)
    pairs = [pair for pair in asked if pair]
    issue_count = sum(len(pair.ours.keys() & pair.theirs.keys()) for pair in pairs)
    findings.notes.append(f"Compared {counted(len(pairs), 'sprint')}, with {counted(issue_count, 'issue')}.")
    if len(pairs) < len(sprints):
        unreported = counted(len(sprints) - len(pairs), "sprint")
        findings.notes.append(f"Not compared: {unreported}, for which the site gives no report.")
    standard_issues = stored.standard_issues({id_ for pair in pairs for id_ in pair.theirs})
    for pair, strangers in zip(pairs, live.each(lambda pair: _strangers(live, pair), pairs), strict=True):
        _compare_members(findings, pair, standard_issues, strangers)
        for id_ in sorted(pair.ours.keys() & pair.theirs.keys()):
            difference = next(_differences(pair.ours[id_], pair.theirs[id_], live.field_ids["estimates"]), None)
            if difference:
                findings.differences.append(f"Sprint {pair.sprint_id}, issue {id_}: {difference}.")
    for sprint in sprints:
        findings.differences += _wrong_totals(sprint)
    return findings


def _pair(live: Live, sprint: Sprint, excused: set[str]) -> _Pair | None:
    report = live.sprint_report(sprint.board_id, sprint.id)
    if not report:
        return None
    ours = {id_: member for id_, member in sprint.members.items() if id_ not in excused}
    theirs = {id_: member for id_, member in _reported(report).items() if id_ not in excused}
    return _Pair(sprint.id, ours, theirs)


def _reported(report: ReportContents) -> dict[str, _Reported]:
    lists = {
        "completed": report.completed_issues,
        "not_completed": report.issues_not_completed_in_current_sprint,
        "removed": report.punted_issues,
        "completed_outside": report.issues_completed_in_another_sprint,
    }
    return {
        str(issue.id): _Reported(outcome, issue.key in report.issue_keys_added_during_sprint, issue)
        for outcome, listed in lists.items()
        for issue in listed
    }


def _strangers(live: Live, pair: _Pair) -> set[str]:
    """The stored members that still exist, and that neither Jira's report nor its search has in the sprint."""
    unreported = {id_ for id_, member in pair.ours.items() if id_ not in pair.theirs and member.outcome != "removed"}
    if not unreported:
        return set()
    unlisted = unreported - live.ids(f"sprint = {pair.sprint_id}")
    return set(live.last_edits(sorted(unlisted)))


def _compare_members(findings: Findings, pair: _Pair, standard_issues: set[str], strangers: set[str]) -> None:
    """The report holds what the board's filter matches today, and the database what the sync's scope does."""
    name = f"Sprint {pair.sprint_id}"
    only_theirs = pair.theirs.keys() - pair.ours.keys()
    lacking = only_theirs & standard_issues
    out_of_scope = only_theirs - lacking
    off_the_board = pair.ours.keys() - pair.theirs.keys() - strangers
    if lacking:
        findings.differences.append(f"{name} lacks {issues(lacking)}, stored and in Jira's report.")
    if strangers:
        findings.differences.append(f"{name} holds {issues(strangers)} that Jira does not have in it.")
    if out_of_scope:
        findings.notes.append(f"{name}: Jira's report also has {issues(out_of_scope)} outside the scope.")
    if off_the_board:
        findings.notes.append(f"{name}: Jira's report leaves out {issues(off_the_board)}, not on its board now.")


def _differences(ours: Member, theirs: _Reported, estimate_fields: Collection[str]) -> Iterator[str]:
    # Jira's rule is not known for an issue that was finished after the start, but before it joined.
    is_open_question = ours.is_added and {ours.outcome, theirs.outcome} == {"completed", "completed_outside"}
    if ours.outcome != theirs.outcome and not is_open_question:
        yield f"stored as {ours.outcome}, and in Jira's report {theirs.outcome}"
    if ours.is_added != theirs.is_added:
        yield f"added after the start only in {'the database' if ours.is_added else 'the report'}"
    if ours.is_committed and (theirs.is_added or theirs.outcome == "completed_outside"):
        yield "stored as committed, though by Jira's report it was done or outside the sprint at the start"
    estimates = [("first", ours.points_at_start, theirs.issue.estimate_statistic)]
    if ours.outcome != "removed":
        estimates.append(("last", ours.points_at_end, theirs.issue.current_estimate_statistic))
    for which, points, statistic in estimates:
        reported = statistic.stat_field_value.value
        unit = "points"
        if statistic.stat_field_id == "timeoriginalestimate":
            unit = "hours"
            reported = reported and reported / _SECONDS_PER_HOUR
        if statistic.stat_field_id in estimate_fields and points != reported:
            stored = _amount(points, unit)
            yield f"its {which} estimate is stored as {stored}, and is in Jira's report {_amount(reported, unit)}"


def _wrong_totals(sprint: Sprint) -> Iterator[str]:
    """Jira's own sums cover other issues, so `flow_velocity` is held against the rows that were compared."""
    members = sprint.members.values()
    estimates = {
        "committed": [member.points_at_start for member in members if member.is_committed],
        "added": [member.points_at_start for member in members if member.is_added],
        "removed": [member.points_at_start for member in members if member.outcome == "removed"],
        "completed": [member.points_at_end for member in members if member.outcome == "completed"],
        "not_completed": [member.points_at_end for member in members if member.outcome == "not_completed"],
    }
    for kind, listed in estimates.items():
        count, points = sprint.velocity[kind]
        total = sum(filter(None, listed))
        if count != len(listed) or not math.isclose(points, total):
            figures = f"{count:,} estimated at {points:g}, where its issues give {len(listed):,} at {total:g}"
            yield f"Sprint {sprint.id}: flow_velocity has as {kind} {figures}."


def _amount(estimate: float | None, unit: str) -> str:
    return "none" if estimate is None else f"{estimate:g} {unit}"
