-- The back-tests of the page's forecasts.
select * exclude (owner)
from report_forecast_slices_tests
where owner = getvariable('page')
order by slice, confidence
