-- For each calendar of the page's forecasts, the working weeks from the last sync to the end of each day ahead.
select calendar_id as calendar, day_number(day) as day, working_weeks
from int_forecast_moments
where day is not null and calendar_id in (
    select mixes.calendar_id
    from int_forecast_mixes as mixes
    inner join report_forecast_slices as slices on slices.mix = mixes.mix_id
    where slices.owner = getvariable('page')
)
order by 1, 2
