-- What the forecasts that rest on the page's issues alone stand on.
select * rename (project_key as project, issue_type as type)
from report_forecast_slices
left join report_conclusions using (slice)
order by page, slice
