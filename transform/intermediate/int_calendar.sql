-- One row per day that any clock may touch, with the working time that has passed before it.
with instants as (
    select min(created) as earliest, max(created) as latest from jira_issues
    union all
    select min(closed_at), max(closed_at) from jira_issues
    union all
    select min(entered_at), max(entered_at) from jira_status_segments
    union all
    select least(window_start, synced_at), greatest(window_end, synced_at) from int_window
),

-- The margin allows for the zone, and for whole weeks at both ends.
extent as (
    select
        cast(min(earliest) as date) - 8 as first_day,
        cast((epoch_ms(max(latest)) - epoch_ms(min(earliest))) / 86400000 as int) + 17 as day_count
    from instants
),

numbered as (
    select first_day, unnest(generate_series(0, day_count)) as day_number
    from extent
),

days as (
    select first_day + cast(day_number as int) as day
    from numbered
),

flagged as (
    select
        days.day,
        case when working_days.iso_day is not null and holidays.day is null then 1 else 0 end as working
    from days
    left join param_working_days as working_days on working_days.iso_day = isodow(days.day)
    left join param_holidays as holidays on holidays.day = days.day
)

select
    day,
    cast(date_trunc('week', day) as date) as week_start,
    cast(date_trunc('month', day) as date) as month_start,
    working,
    epoch_ms(cast(day as timestamp)) as midnight_ms,
    cast(sum(working) over (order by day) - working as bigint) * 86400000 as working_ms_before
from flagged
