-- For each day and calendar of the page's issues, the working time from the day's end to the last sync.
select calendar_id as calendar, day_number(day) as day, cast(round(working_ms / 1000) as int) as seconds_ago
from int_past_days
where calendar_id in (select calendar_id from param_definitions where override in (select override from page_issues))
order by calendar, day
