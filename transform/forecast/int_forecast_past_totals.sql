-- One row per series and origin: how much history its forecast stands on.
-- materialized: scratch
select
    series_id,
    origin,
    min(week_start) as history_from,
    count(case when working_weeks > 0 then 1 end) as history_weeks,
    cast(sum(finished) as bigint) as finished,
    min(case when finished > 0 then age end) as last_finish_age,
    -- Among the weeks that finished something, so that releasing in batches is no bulk closure.
    percentile_disc(0.8) within group (order by nullif(finished, 0)) as busy_week
from int_forecast_past_weeks
group by series_id, origin
