-- One row per calendar, origin and moment that is forecast, with the working weeks between the two.
-- From the last sync, a moment is the end of a `day`, or a number of `weeks` later. A back-test looks 4 `weeks` ahead.
with steps as (
    select cast(step as int) as step
    from (select unnest(generate_series(0, 364)) as step) as series
),

days_ahead as (
    select cast(period.synced_at at time zone period.timezone as date) + steps.step as day
    from int_window as period
    cross join steps
),

-- Each is a time on the calendar's own wall clock.
moments as (
    select
        calendars.calendar_id,
        steps.step as weeks,
        cast(null as date) as day,
        (period.synced_at + interval '168' hour * steps.step) at time zone calendars.timezone as moment
    from int_window as period
    cross join param_calendars as calendars
    inner join steps on steps.step <= 52
    union all
    select
        calendars.calendar_id,
        cast(null as int) as weeks,
        days.day,
        cast(days.day + 1 as timestamp) as moment
    from days_ahead as days
    cross join param_calendars as calendars
),

usual_weeks as (
    select days.calendar_id, cast(sum(calendars.closes_minute - calendars.opens_minute) as double) * 60000 as office_ms
    from param_working_days as days
    inner join param_calendars as calendars on calendars.calendar_id = days.calendar_id
    group by days.calendar_id
),

-- The working time up to each moment, as in int_business_days.
working_times as (
    select
        moments.calendar_id,
        moments.weeks,
        moments.day,
        days.office_ms_before
        + least(greatest(epoch_ms(moments.moment) - days.opens_ms, 0), days.office_ms) as office_ms
    from moments
    inner join int_working_days as days
        on days.calendar_id = moments.calendar_id and days.day = cast(moments.moment as date)
)

select
    ends.calendar_id,
    0 as origin,
    ends.weeks,
    ends.day,
    greatest(ends.office_ms - sync.office_ms, 0) / usual_weeks.office_ms as working_weeks
from working_times as ends
inner join working_times as sync on sync.calendar_id = ends.calendar_id and sync.weeks = 0
inner join usual_weeks on usual_weeks.calendar_id = ends.calendar_id
where ends.weeks > 0 or ends.day is not null
union all
select weeks.calendar_id, origins.origin, 4 as weeks, cast(null as date) as day, weeks.working_weeks
from int_forecast_origins as origins
inner join int_forecast_weeks as weeks on weeks.weeks_ago between origins.origin - 3 and origins.origin
