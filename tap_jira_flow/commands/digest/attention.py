"""What needs attention: the worst issues, and then the new ones, which those would otherwise hide week after week."""

from __future__ import annotations

import re
from collections import Counter
from datetime import date, timedelta
from typing import Any

from tap_jira_flow.commands.digest.reader import FEW_LISTED, MOST_LISTED, Reader
from tap_jira_flow.notify.message import Line, Section
from tap_jira_flow.wording.phrases import counted, listed, shortened

Issue = dict[str, Any]

_LONGEST_SUMMARY = 80
_LAST_DAY = re.compile(r"(?<= by )\d{4}-\d\d-\d\d$")
_NOTHING = "Nothing is blocked or stalled, or known to be overdue or at risk."
_STATES = {
    "target": "near or past a target",
    "blocked": "blocked",
    "stalled": "stalled",
    "overdue": "overdue",
    "release": "likely to miss a release",
}
# Some reasons are dated only to the day, so all of the day a week ago counts as new.
_ISSUES = """
    select
        issue_key, project_key, summary, status, assignee, is_dormant,
        map(list(reason), list({detail})) as details,
        coalesce(list(reason) filter (since at time zone sync.timezone >= date '{week_ago}'), []) as new_reasons
    from flow_attention
    cross join flow_sync as sync
    where {condition}
    group by attention_rank, issue_key, project_key, summary, status, assignee, is_dormant
    order by attention_rank
"""


def attention(reader: Reader) -> list[Section]:
    week_ago = reader.synced_at.date() - timedelta(weeks=1)
    detail = "detail" if reader.is_whole_site else "own_detail"
    issues = reader.rows(_ISSUES.format(detail=detail, week_ago=week_ago, condition=reader.slices.condition))
    live = [issue for issue in issues if not issue["is_dormant"]]
    lines = [[_counts(live, reader.day(week_ago))]] if live else [["Nothing new." if issues else _NOTHING]]
    projects = Counter(issue["project_key"] for issue in live)
    if len(live) > MOST_LISTED and len(projects) > FEW_LISTED:
        most = [f"{project} ({count:,})" for project, count in projects.most_common(FEW_LISTED)]
        lines.append([f"Top projects: {', '.join(most)}."])
    if dormant := len(issues) - len(live):
        lines.append([f"Not listed: {counted(dormant, 'dormant issue')}."])
    heading = "Needs attention, worst first" if len(live) > 1 else "Needs attention"
    worst = [_item(reader, issue) for issue in live[:MOST_LISTED]]
    sections = [Section(heading, lines, worst, len(live) - len(worst))]
    if also_new := [issue for issue in live[MOST_LISTED:] if issue["new_reasons"]]:
        named = [_new_item(reader, issue) for issue in also_new[:FEW_LISTED]]
        sections.append(Section("New among the rest", [], named, len(also_new) - len(named)))
    return sections


def _counts(issues: list[Issue], week_ago: str) -> str:
    counts = Counter(reason for issue in issues for reason in issue["details"])
    states = [f"{counts[reason]:,} {state}" for reason, state in _STATES.items() if counts[reason]]
    new = sum(bool(issue["new_reasons"]) for issue in issues)
    news = f"{new:,} with a new reason since {week_ago}" if new else f"Nothing is new since {week_ago}"
    return f"{counted(len(issues), 'issue')}: {listed(states)}. {news}."


def _new_item(reader: Reader, issue: Issue) -> Line:
    states = [state for reason, state in _STATES.items() if reason in issue["new_reasons"]]
    return [reader.link(issue["issue_key"]), f" is {listed(states)}."]


def _item(reader: Reader, issue: Issue) -> Line:
    summary = shortened(issue["summary"] or "", _LONGEST_SUMMARY)
    place = ", ".join(filter(None, [issue["status"], issue["assignee"]]))
    reasons = [
        f"{reason.title()}{' (new)' if reason in issue['new_reasons'] else ''}: {_detail(reader, issue, reason)}."
        for reason in _STATES
        if reason in issue["details"]
    ]
    about = f" {summary}".rstrip() + (f" ({place})" if place else "")
    return [reader.link(issue["issue_key"]), f"{about}. {' '.join(reasons)}"]


def _detail(reader: Reader, issue: Issue, reason: str) -> str:
    """The SQL, which runs on several engines, ends a risk to a release with an ISO date."""
    detail: str = issue["details"][reason]
    if reason != "release":
        return detail
    return _LAST_DAY.sub(lambda day: reader.day(date.fromisoformat(day[0])), detail)
