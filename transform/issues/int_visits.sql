-- One row per visit, with its status under today's name, and the roles that the issue's definitions give that status.
-- materialized: scratch view
select
    segments.issue_id,
    segments.segment_index,
    segments.entered_at,
    segments.exited_at,
    issues.project_key,
    nullif(statuses.status_id, '') as status_id,
    statuses.current_name as status,
    statuses.category,
    statuses.stage_id,
    statuses.is_in_use,
    statuses.is_started,
    statuses.is_waiting,
    statuses.is_blocked,
    statuses.is_named,
    coalesce(statuses.category, '') = 'indeterminate'
    and not (statuses.is_upstream or statuses.is_waiting or statuses.is_blocked) as is_working
from int_segments as segments
inner join int_issues as issues on issues.issue_id = segments.issue_id
inner join int_statuses as statuses
    on statuses.override = issues.override
    and statuses.status_id = segments.status_id
    and statuses.status = segments.status
