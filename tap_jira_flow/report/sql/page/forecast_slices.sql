-- The forecasts that rest on the page's issues alone.
select * exclude (owner) rename (project_key as project, issue_type as type)
from report_forecast_slices
where owner = getvariable('page')
order by slice
