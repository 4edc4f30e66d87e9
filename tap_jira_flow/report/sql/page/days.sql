-- One row per day, numbered from 1970, with the instant at which it begins in the top-level zone.
select
    day_number(calendar.day) as day,
    epoch_ms(cast(calendar.day as timestamp) at time zone period.timezone) as began_at
from int_calendar as calendar
cross join int_window as period
order by 1
