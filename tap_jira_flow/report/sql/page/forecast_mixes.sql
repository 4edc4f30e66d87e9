-- The share of each calendar in the page's forecasts.
select used.page, used.mix, mixes.calendar_id as calendar, mixes.share
from int_forecast_mixes as mixes
inner join (select distinct page, mix from report_forecast_slices) as used on used.mix = mixes.mix_id
order by 1, 2, 3
