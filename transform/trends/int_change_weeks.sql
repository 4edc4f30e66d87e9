-- One row per slice, measure and week of the recent or previous period, as so many hits out of a size.
-- For throughput the hits are the issues finished, in one week. For a percentile they are the slow issues, out of the
-- timed ones: those that took longer than that percentile of both periods together. One that took just as long is half.
-- materialized: view
with periods as (
    select period, first_day, last_day
    from flow_periods
    where period <> 'window'
),

times as (
    select project_key, team, week_start, clock, business_days, period
    from int_trend_times
    inner join periods on week_start between first_day and last_day
),

-- Without a period, the percentiles are those of both.
spreads as (
    select
        project_key,
        team,
        clock,
        period,
        count(*) as issues,
        percentile_disc(0.50) within group (order by business_days) as p50,
        percentile_disc(0.85) within group (order by business_days) as p85
    from times
    group by project_key, team, clock, rollup (period)
),

figures as (
    select project_key, team, clock, period, clock || '_p50' as measure, case when issues >= 3 then p50 end as value
    from spreads
    union all
    select project_key, team, clock, period, clock || '_p85', case when issues >= 7 then p85 end
    from spreads
),

bars as (
    select project_key, team, clock, measure, value as bar
    from figures
    where period is null
)

select
    project_key,
    team,
    measure,
    period,
    week_start,
    value,
    count(*) as issues,
    cast(sum(case when business_days > bar then 1 when business_days = bar then 0.5 else 0 end) as double) as hits,
    count(*) as size
from times
inner join bars using (project_key, team, clock)
inner join figures using (project_key, team, measure, period)
group by project_key, team, measure, period, week_start, value
union all
select
    project_key,
    team,
    'throughput',
    period,
    week_start,
    avg(cast(finished as double)) over (partition by project_key, team, period),
    finished,
    finished,
    1
from int_trend_weeks
inner join periods on week_start between first_day and last_day
