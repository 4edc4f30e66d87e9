-- One row per day, project, team, issue type and stage whose count changed. An issue counts in the furthest stage it
-- has reached, so a cumulative flow built from this never falls. Issues that finished before the window are left out.
with reached as (
    select
        visits.issue_id,
        visits.entered_at,
        stages.stage_order,
        max(stages.stage_order) over (
            partition by visits.issue_id order by visits.segment_index rows between unbounded preceding and 1 preceding
        ) as former_order
    from int_visits as visits
    inner join flow_stages as stages on stages.status = visits.status
),

moves as (
    select
        greatest(cast(reached.entered_at at time zone period.timezone as date), period.first_day) as day,
        issues.project_key,
        issues.team,
        issues.issue_type,
        case when directions.change = 1 then reached.stage_order else reached.former_order end as stage_order,
        directions.change
    from reached
    inner join int_issues as issues on issues.issue_id = reached.issue_id
    cross join int_window as period
    cross join (select 1 as change union all select -1) as directions
    where reached.stage_order > coalesce(reached.former_order, 0)
        and reached.entered_at < least(period.window_end, period.synced_at)
        and coalesce(issues.finished_at, period.window_start) >= period.window_start
)

select day, project_key, team, issue_type, stage_order, cast(sum(change) as bigint) as issue_change
from moves
where stage_order is not null
group by day, project_key, team, issue_type, stage_order
having sum(change) <> 0
