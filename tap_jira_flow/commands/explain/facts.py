"""All that the database holds on one issue. Instants are epoch milliseconds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from tap_jira_flow.commands._issues import find_issue
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.verdict import rows

Row = dict[str, Any]

_ISSUE = """
    select
        epoch_ms(columns('^(created|started_at|resolved_at|done_at|closed_at|ended_at)$')),
        columns('^(lead|cycle|age|blocked|waiting)_business_days$'),
        issue_id, issue_key, summary, project_key, team, issue_type, issue_level, status, resolution,
        override, calendar_id, finished_by, left_out_by, dropped_by, doubt, is_parked
    from fct_issues
    where issue_id = {issue_id}
"""
_QUERIES = {
    "visits": """
        select
            visits.status,
            logged.status as logged_status,
            epoch_ms(visits.entered_at) as entered_at,
            epoch_ms(visits.exited_at) as exited_at,
            visits.is_inferred,
            visits.progress,
            statuses.is_started,
            statuses.is_upstream,
            statuses.is_waiting,
            statuses.is_blocked
        from (from fct_visits where issue_id = {issue_id}) as visits
        left join (from jira_status_segments where issue_id = {issue_id}) as logged
            on logged.segment_index = visits.segment_index
        left join int_statuses as statuses
            on statuses.override = {override}
            and statuses.status_id = coalesce(logged.status_id, '')
            and statuses.status = coalesce(logged.status, '')
        order by visits.segment_index
    """,
    "spells": """
        select epoch_ms(began_at) as began_at, epoch_ms(ended_at) as ended_at, * exclude (began_at, ended_at)
        from fct_blocked_spells
        where issue_id = {issue_id}
        order by spell_index
    """,
    "targets": """
        select epoch_ms(began_at) as began_at, epoch_ms(ended_at) as ended_at, * exclude (began_at, ended_at)
        from (from int_target_times where issue_id = {issue_id}) as times
        inner join param_targets using (target_id)
        order by target_id
    """,
    "waits": """
        select epoch_ms(began_at) as began_at, epoch_ms(ended_at) as ended_at, * exclude (began_at, ended_at)
        from int_waits
        where issue_id = {issue_id}
        order by began_at, blocker_key
    """,
    "attention": "select reason, detail from flow_attention where issue_id = {issue_id} order by all",
    "findings": """
        select findings.finding, quality.advice
        from (from fct_findings where issue_id = {issue_id}) as findings
        left join (from flow_data_quality where issue_id = {issue_id}) as quality on quality.finding = findings.finding
        order by all
    """,
    "definitions": """
        select setting, value from param_statuses where override = {override}
        union all
        select setting, value from param_exclusions where override = {override}
    """,
    "selectors": "from param_selectors where override = {override}",
    "calendar": "from param_calendars where calendar_id = {calendar_id}",
    "working_days": "from param_working_days where calendar_id = {calendar_id} order by iso_day",
    "days_off": "select day from int_working_days where calendar_id = {calendar_id} and working = 0 order by day",
    "cohort": "select issue_id from flow_cohort where issue_id = {issue_id}",
    "project": """
        select count(*) as resolved, count(cycle_business_days) as started
        from flow_cohort
        where project_key = {project_key}
    """,
    "chances": "select weeks, chance from flow_issue_forecast where issue_id = {issue_id}",
    "sync": "select epoch_ms(columns('synced_at|window_start|window_end')) from flow_sync",
}


@dataclass(frozen=True)
class IssueFacts:
    issue: Row
    visits: list[Row]
    spells: list[Row]
    targets: list[Row]
    waits: list[Row]
    attention: list[Row]
    findings: list[Row]
    definitions: list[Row]  # The statuses and exclusions that apply to it.
    selectors: list[Row]  # The projects and teams that its override is for.
    calendar: Row
    working_days: list[Row]
    days_off: list[Row]
    is_in_cohort: bool
    project: Row  # How many of its project's cohort there are, and how many have a cycle time.
    chances: list[Row]  # That it is finished, by weeks. Only an open issue that counts has them.
    sync: Row


def read_facts(database: str, typed: str) -> IssueFacts:
    with opened(database) as connection:
        issue_id = find_issue(connection, typed)
        [issue] = rows(connection, _ISSUE.format(issue_id=literal(issue_id)))
        keys = {key: literal(issue[key]) for key in ("issue_id", "project_key", "override", "calendar_id")}
        parts = {part: rows(connection, query.format(**keys)) for part, query in _QUERIES.items()}
    calendar = parts.pop("calendar")[0]
    project = parts.pop("project")[0]
    sync = parts.pop("sync")[0]
    is_in_cohort = bool(parts.pop("cohort"))
    return IssueFacts(issue=issue, calendar=calendar, project=project, sync=sync, is_in_cohort=is_in_cohort, **parts)
