-- One row per visit, with its status under today's name, and that status's category and roles.
-- materialized: view
select
    segments.issue_id,
    segments.segment_index,
    segments.entered_at,
    segments.exited_at,
    statuses.current_name as status,
    statuses.category,
    statuses.is_in_use,
    statuses.is_started,
    statuses.is_waiting
from jira_status_segments as segments
inner join int_statuses as statuses
    on statuses.status_id = coalesce(segments.status_id, '') and statuses.status = coalesce(segments.status, '')
