-- The days off in the calendars of the page's issues.
select *
from report_days_off
where calendar in (select calendar_id from param_definitions where override in (select override from page_issues))
order by calendar, began_at
