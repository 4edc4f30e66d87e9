-- The page's forecasts, as runs of days with one count.
select * exclude (owner)
from report_forecast_slices_days
where owner = getvariable('page')
order by slice, confidence, day
