-- The share of each calendar in the page's forecasts.
select mix_id as mix, calendar_id as calendar, share
from int_forecast_mixes
where mix_id in (select mix from report_forecast_slices where owner = getvariable('page'))
order by mix, calendar
