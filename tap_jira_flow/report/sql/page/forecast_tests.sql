-- The back-tests of the page's forecasts.
select * from report_forecast_tests order by page, slice, confidence
