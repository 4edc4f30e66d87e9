"""Holds each board's recent sprints against Jira's own sprint report."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tap_jira_flow.verify.findings import Findings, counted, issues
from tap_jira_flow.verify.live import Live, ReportContents, ReportedIssue
from tap_jira_flow.verify.stored import Member, Sprint, Stored

_SPRINTS_PER_BOARD = 4
_ADVICE = (
    "Jira works old reports out anew, from today's board. If its columns have changed, sync and transform again. "
    "docs/verify.md lists where Jira's figures can differ."
)


class _Reported(NamedTuple):
    outcome: str
    is_added: bool
    issue: ReportedIssue


def compare(stored: Stored, live: Live, edited: set[str]) -> Findings:
    findings = Findings("Sprints", advice=_ADVICE)
    sprints = stored.recent_sprints(_SPRINTS_PER_BOARD)
    reports = live.each(lambda sprint: live.sprint_report(sprint.board_id, sprint.id), sprints)
    compared = 0
    for sprint, report in zip(sprints, reports, strict=True):
        members = stored.members(sprint.id)
        findings.differences += _wrong_totals(stored, sprint, members.values())
        if report:
            # No edit can change what happened in a sprint that the sync saw closed.
            moving = set() if sprint.is_closed else edited
            ours = {id_: member for id_, member in members.items() if id_ not in moving}
            theirs = {id_: entry for id_, entry in _reported(report).items() if id_ not in moving}
            _compare_members(findings, stored, live, sprint, ours, theirs)
            for id_ in sorted(ours.keys() & theirs.keys()):
                difference = next(_differences(ours[id_], theirs[id_], live.field_ids["story_points"]), None)
                findings.differences += [f"Sprint {sprint.id}, issue {id_}: {difference}."] if difference else []
                compared += 1
    refused = reports.count(None)
    if refused:
        findings.notes.insert(0, f"Not compared: {counted(refused, 'sprint')}, for which the site gives no report.")
    findings.notes.insert(
        0, f"Compared {counted(len(sprints) - refused, 'sprint')}, with {counted(compared, 'issue')}."
    )
    return findings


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


def _compare_members(
    findings: Findings, stored: Stored, live: Live, sprint: Sprint, ours: dict[str, Member], theirs: Collection[str]
) -> None:
    """The report holds what the board's filter matches today, and the database what the sync's scope does."""
    name = f"Sprint {sprint.id}"
    only_theirs = {*theirs} - {*ours}
    lacking = stored.standard_issues([*only_theirs])
    if lacking:
        findings.differences.append(f"{name} lacks {issues(lacking)}, stored and in Jira's report.")
    if only_theirs - lacking:
        findings.notes.append(f"{name}: Jira's report also has {issues(only_theirs - lacking)} outside the scope.")
    only_ours = {*ours} - {*theirs}
    kept = {id_ for id_ in only_ours if ours[id_].outcome != "removed"}
    unlisted = kept - live.ids(f"sprint = {sprint.id}") if kept else kept
    strangers = {id_ for id_ in unlisted if live.issue(id_)}  # The others have been deleted.
    if strangers:
        findings.differences.append(f"{name} holds {issues(strangers)} that Jira does not have in it.")
    if only_ours - strangers:
        findings.notes.append(
            f"{name}: Jira's report leaves out {issues(only_ours - strangers)}, not on its board now."
        )


def _differences(ours: Member, theirs: _Reported, points_fields: Collection[str]) -> Iterator[str]:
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
        if statistic.stat_field_id in points_fields and points != reported:
            yield f"its {which} estimate is stored as {_points(points)}, and is in Jira's report {_points(reported)}"


def _wrong_totals(stored: Stored, sprint: Sprint, members: Collection[Member]) -> Iterator[str]:
    """Jira's own sums cover other issues, so `flow_velocity` is held against the rows that were compared."""
    estimates = {
        "committed": [member.points_at_start for member in members if member.is_committed],
        "added": [member.points_at_start for member in members if member.is_added],
        "removed": [member.points_at_start for member in members if member.outcome == "removed"],
        "completed": [member.points_at_end for member in members if member.outcome == "completed"],
        "not_completed": [member.points_at_end for member in members if member.outcome == "not_completed"],
    }
    for kind, listed in estimates.items():
        count, points = stored.velocity(sprint.id, kind)
        total = sum(filter(None, listed))
        if count != len(listed) or not math.isclose(points, total):
            figures = f"{count:,} with {_points(points)}, where its issues give {len(listed):,} with {_points(total)}"
            yield f"Sprint {sprint.id}: flow_velocity has as {kind} {figures}."


def _points(points: float | None) -> str:
    return "none" if points is None else f"{points:g} points"
