-- One row per slice that ever finished an issue: what its forecast from the last sync stands on, or why it has none.
-- materialized: view
select
    slices.*,
    paces.history_from,
    coalesce(paces.history_weeks, 0) as history_weeks,
    coalesce(paces.finished, 0) as finished,
    paces.issues_per_week,
    paces.root_variance,
    paces.skew,
    paces.pace_variance,
    coalesce(paces.is_active, false) as is_active,
    case
        when paces.series_id is null then 'Too little to go on: nothing was finished in a whole week on record.'
        else paces.reason
    end as reason
from int_forecast_slices as slices
left join int_forecast_paces as paces on paces.series_id = slices.series_id and paces.origin = 0
