-- One row per day, project, team and issue type on which WIP changed. The window's first day carries all before it.
with moves as (
    select
        issues.project_key,
        issues.team,
        issues.issue_type,
        directions.change,
        case when directions.change = 1 then issues.started_at else issues.finished_at end as moved_at
    from int_issues as issues
    cross join (select 1 as change union all select -1) as directions
    where issues.started_at < issues.finished_at or (issues.started_at is not null and issues.finished_at is null)
),

dated as (
    select moves.*, greatest(cast(moves.moved_at at time zone period.timezone as date), period.first_day) as day
    from moves
    cross join int_window as period
    where moves.moved_at < least(period.window_end, period.synced_at)
)

select day, project_key, team, issue_type, cast(sum(change) as bigint) as wip_change
from dated
group by day, project_key, team, issue_type
having sum(change) <> 0
