-- For each calendar of the page's forecasts, the working weeks from the last sync to the end of each day ahead.
with used as (
    select distinct slices.page, mixes.calendar_id
    from int_forecast_mixes as mixes
    inner join report_forecast_slices as slices on slices.mix = mixes.mix_id
)

select page, calendar_id as calendar, day_number(day) as day, working_weeks
from int_forecast_moments
inner join used using (calendar_id)
where day is not null
order by 1, 2, 3
