-- One row per open issue: the stretch since it, or a sub-task of it, last changed status.
-- `updated` would not do, since any script or link moves that.
-- materialized: scratch
with subtasks as (
    select extracted.parent_key, max(subtasks.status_since) as moved_at
    from int_finishes as subtasks
    inner join jira_issues as extracted on extracted.id = subtasks.issue_id
    where extracted.issue_level = 'subtask' and (subtasks.visits > 1 or subtasks.has_unlogged_move)
    group by extracted.parent_key
)

select
    issues.issue_id,
    issues.calendar_id,
    'still' as clock,
    0 as pause_index,
    greatest(issues.status_since, coalesce(subtasks.moved_at, issues.status_since)) as began_at,
    period.synced_at as ended_at
from int_finishes as issues
inner join jira_issues as extracted on extracted.id = issues.issue_id
left join subtasks on subtasks.parent_key = extracted.key
cross join int_window as period
where issues.ended_at is null
