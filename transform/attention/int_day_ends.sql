-- One row per day up to the last sync, with its bounds in the top-level zone. The last day ends at that sync.
select
    calendar.day,
    cast(row_number() over (order by calendar.day) as int) as day_index,
    cast(calendar.day as timestamp) at time zone period.timezone as began_at,
    least(cast(calendar.day + 1 as timestamp) at time zone period.timezone, period.synced_at) as ended_at
from int_calendar as calendar
cross join int_window as period
where cast(calendar.day as timestamp) at time zone period.timezone < period.synced_at
    -- Another zone's clock may still show the day before, which the calendar must hold too.
    and calendar.day > (select min(day) from int_calendar)
