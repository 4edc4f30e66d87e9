-- One row per day, project, team, issue type and status whose count changed. `stage_order` is that of flow_stages.
-- The window's first day carries all before it. Issues that ended before the window are left out.
with moves as (
    select
        issues.project_key,
        issues.team,
        issues.issue_type,
        visits.status,
        directions.change,
        case when visits.category = 'done' and issues.dropped_by is not null then 1 else 0 end as dropped,
        case when directions.change = 1 then visits.entered_at else visits.exited_at end as moved_at
    from fct_visits as visits
    inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
    cross join (select unnest([1, -1]) as change) as directions
    where not issues.ended_before_window
),

dated as (
    select moves.*, greatest(cast(moves.moved_at at time zone period.timezone as date), period.first_day) as day
    from moves
    cross join int_window as period
    where moves.moved_at < least(period.window_end, period.synced_at)
)

select
    dated.day,
    dated.project_key,
    dated.team,
    dated.issue_type,
    stages.stage_order,
    cast(sum(dated.change) as bigint) as issue_change,
    dated.status,
    cast(sum(dated.change * dated.dropped) as bigint) as dropped_change
from dated
inner join flow_stages as stages on stages.status = dated.status
group by dated.day, dated.project_key, dated.team, dated.issue_type, stages.stage_order, dated.status
having sum(dated.change) <> 0 or sum(dated.change * dated.dropped) <> 0
