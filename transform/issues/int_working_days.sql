-- One row per calendar and day: when its working hours begin, and the working time that has passed before that.
-- `utc_offset_ms` holds for all of the UTC day of that date. It is null around a change of the clocks.
with flagged as (
    select
        calendars.calendar_id,
        days.day,
        case when working_days.iso_day is not null and holidays.day is null then 1 else 0 end as working,
        epoch_ms(cast(days.day as timestamp)) + calendars.opens_minute * 60000 as opens_ms,
        cast(calendars.closes_minute - calendars.opens_minute as bigint) * 60000 as day_ms,
        epoch_ms(cast(days.day as timestamp)) as midnight_ms,
        epoch_ms(cast(days.day as timestamp) at time zone calendars.timezone) as midnight_utc_ms
    from int_calendar as days
    cross join param_calendars as calendars
    left join param_working_days as working_days
        on working_days.calendar_id = calendars.calendar_id and working_days.iso_day = isodow(days.day)
    left join param_holidays as holidays on holidays.calendar_id = calendars.calendar_id and holidays.day = days.day
)

select
    calendar_id,
    day,
    cast(midnight_ms / 86400000 as int) as day_number,
    working,
    opens_ms,
    working * day_ms as office_ms,
    cast(sum(working) over (partition by calendar_id order by day) - working as bigint) * day_ms as office_ms_before,
    case
        when min(midnight_ms - midnight_utc_ms) over nearby = max(midnight_ms - midnight_utc_ms) over nearby
            then midnight_ms - midnight_utc_ms
    end as utc_offset_ms
from flagged
window nearby as (partition by calendar_id order by day rows between 1 preceding and 2 following)
