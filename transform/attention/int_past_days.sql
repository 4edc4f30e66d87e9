-- One row per calendar and day up to the last sync: the working time from the day's end to that sync.
select calendars.calendar_id, days.day, days.began_at, times.working_ms
from int_day_ends as days
cross join param_calendars as calendars
inner join int_past_times as times
    on times.clock = 'since_day'
    and times.issue_id = 'calendar ' || cast(calendars.calendar_id as text)
    and times.pause_index = days.day_index
