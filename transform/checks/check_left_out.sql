-- One row per setting that leaves issues out, among those that are open or ended in the window.
-- severity: note
with left_out as (
    select
        coalesce(issues.left_out_by, issues.dropped_by) as setting,
        case
            when issues.left_out_by = 'exclude_issue_types' then issues.issue_type
            when issues.left_out_by is null and issues.dropped_by = 'exclude_statuses' then issues.status
            when issues.left_out_by is null then issues.resolution
            when issues.issue_level = 'subtask' then 'sub-tasks'
            else 'epics'
        end as kind
    from fct_issues as issues
    cross join int_window as period
    where coalesce(issues.left_out_by, issues.dropped_by) is not null
        and (
            issues.ended_at is null
            or (issues.ended_at >= period.window_start and issues.ended_at < period.window_end)
        )
),

counted as (
    select setting, kind, count(*) as issues
    from left_out
    group by setting, kind
)

select
    'Left out by ' || setting || ': '
    || string_agg(kind || ' (' || cast(issues as text) || ')', ', ' order by issues desc, kind) || '.' as message
from counted
group by setting
