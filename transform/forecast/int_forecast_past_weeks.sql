-- One row per series, origin and week of the history that its forecast stands on: up to a year before the origin.
-- `age` is 0 for the last of those weeks.
-- materialized: scratch
with origins as (
    select last_week.series_id, origins.origin, least(last_week.began_weeks_ago, origins.origin + 52) as first_weeks_ago
    from int_forecast_origins as origins
    inner join int_forecast_history as last_week on last_week.weeks_ago = origins.origin + 1
)

select
    origins.series_id,
    origins.origin,
    history.weeks_ago - origins.origin - 1 as age,
    history.week_start,
    history.working_weeks,
    history.finished
from origins
inner join int_forecast_history as history
    on history.series_id = origins.series_id
    and history.weeks_ago > origins.origin
    and history.weeks_ago <= origins.first_weeks_ago
