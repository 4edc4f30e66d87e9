-- One row per mix of calendars, origin and moment that is forecast, with the working weeks between the two.
-- materialized: view
select
    mixes.mix_id,
    moments.origin,
    moments.weeks,
    moments.day,
    sum(mixes.share * moments.working_weeks) as working_weeks
from int_forecast_moments as moments
inner join int_forecast_mixes as mixes on mixes.calendar_id = moments.calendar_id
group by mixes.mix_id, moments.origin, moments.weeks, moments.day
