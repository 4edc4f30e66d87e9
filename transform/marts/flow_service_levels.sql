-- One row per target and week or month in which one of its clocks ended, and one per target for the whole window.
with ended as (
    select
        targets.target,
        times.is_met,
        cast(times.ended_at at time zone period.timezone as date) as ended_day
    from int_target_times as times
    inner join param_targets as targets on targets.target_id = times.target_id
    cross join int_window as period
    where times.ended_at >= period.window_start and times.ended_at < period.window_end
),

periods as (
    select ended.target, 'all' as breakdown, period.first_day, ended.is_met
    from ended
    cross join int_window as period
    union all
    select target, 'week' as breakdown, cast(date_trunc('week', ended_day) as date) as first_day, is_met from ended
    union all
    select target, 'month' as breakdown, cast(date_trunc('month', ended_day) as date) as first_day, is_met from ended
)

select
    target,
    breakdown,
    first_day,
    count(case when is_met then 1 end) as met,
    count(case when not is_met then 1 end) as missed,
    cast(count(case when is_met then 1 end) as double) / count(*) as met_share
from periods
group by target, breakdown, first_day
