-- One row per day, project, team and issue type on which WIP or parked work changed.
-- The window's first day carries all before it.
with moves as (
    select
        issues.project_key,
        issues.team,
        issues.issue_type,
        visits.progress,
        directions.change,
        case when directions.change = 1 then visits.entered_at else visits.progress_ended_at end as moved_at
    from fct_visits as visits
    inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
    cross join (select unnest([1, -1]) as change) as directions
    where visits.progress is not null and not issues.ended_before_window
),

dated as (
    select
        greatest(cast(moves.moved_at at time zone period.timezone as date), period.first_day) as day,
        moves.project_key,
        moves.team,
        moves.issue_type,
        case when moves.progress = 'wip' then moves.change else 0 end as wip_change,
        case when moves.progress = 'parked' then moves.change else 0 end as parked_change
    from moves
    cross join int_window as period
    where moves.moved_at < least(period.window_end, period.synced_at)
)

select
    day,
    project_key,
    team,
    issue_type,
    cast(sum(wip_change) as bigint) as wip_change,
    cast(sum(parked_change) as bigint) as parked_change
from dated
group by day, project_key, team, issue_type
having sum(dated.wip_change) <> 0 or sum(dated.parked_change) <> 0
