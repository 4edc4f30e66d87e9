-- One row per calendar of the page's issues and day that is not worked.
select
    used.page,
    days.calendar_id as calendar,
    epoch_ms(cast(days.day as timestamp) at time zone calendars.timezone) as began_at,
    epoch_ms(cast(days.day + 1 as timestamp) at time zone calendars.timezone) as ended_at
from int_working_days as days
inner join param_calendars as calendars using (calendar_id)
inner join (select distinct page, calendar_id from report_teams) as used using (calendar_id)
where days.working = 0
order by 1, 2, 3
