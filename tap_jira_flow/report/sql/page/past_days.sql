-- For each day and calendar of the page's issues, the working time from the day's end to the last sync.
select page, calendar_id as calendar, day_number(day) as day, cast(round(working_ms / 1000) as int) as seconds_ago
from int_past_days
inner join (select distinct page, calendar_id from report_teams) using (calendar_id)
order by page, calendar, day
