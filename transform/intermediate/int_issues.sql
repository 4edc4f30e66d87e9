-- One row per live issue of a type that counts, with when it started and finished.
-- materialized: view
with journeys as (
    select
        issue_id,
        min(case when is_started then entered_at end) as started_at,
        max(entered_at) as last_moved_at,
        max(case when category = 'indeterminate' then 1 else 0 end) = 1 as was_in_progress
    from int_visits
    group by issue_id
)

select
    issues.id as issue_id,
    issues.key as issue_key,
    issues.summary,
    coalesce(projects.project_key, issues.project_key) as project_key,
    coalesce(issues.team, 'No team') as team,
    coalesce(issues.issue_type, 'No type') as issue_type,
    issues.assignee,
    issues.resolution,
    statuses.current_name as status,
    statuses.category,
    issues.created,
    journeys.started_at,
    issues.closed_at,
    -- A done issue with no resolution date has no clock, but it is no longer work in progress.
    coalesce(issues.closed_at, case when statuses.category = 'done' then journeys.last_moved_at end) as finished_at,
    journeys.was_in_progress
from jira_issues as issues
inner join journeys on journeys.issue_id = issues.id
inner join int_statuses as statuses
    on statuses.status_id = coalesce(issues.status_id, '') and statuses.status = coalesce(issues.status, '')
left join stg_projects as projects on projects.project_id = issues.project_id
left join param_exclusions as excluded_types
    on excluded_types.setting = 'exclude_issue_types' and lower(excluded_types.value) = lower(issues.issue_type)
where excluded_types.value is null
