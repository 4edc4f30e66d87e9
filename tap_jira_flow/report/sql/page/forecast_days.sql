-- The page's forecasts, day by day.
select * exclude (owner)
from report_forecast_slices_days
where owner = getvariable('page')
order by slice, confidence, day
