-- One row per slice of int_trend_finishes and whole week, empty weeks too.
-- materialized: view
with counted as (
    select project_key, team, week_start, count(*) as finished
    from int_trend_finishes
    group by project_key, team, week_start
),

slices as (
    select project_key, team, min(week_start) as first_week
    from counted
    group by project_key, team
)

select slices.project_key, slices.team, slices.first_week, weeks.week_start, coalesce(counted.finished, 0) as finished
from slices
cross join flow_weeks as weeks
left join counted
    on counted.project_key = slices.project_key and counted.team = slices.team and counted.week_start = weeks.week_start
where not weeks.is_partial
