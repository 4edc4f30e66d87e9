-- One row per epic or version with a forecast, day of the year from the last sync and confidence.
-- `to_finish` is what remains and what will have been added by the day's end. No more than that can be finished.
with grown as (
    select
        curves.*,
        cast(floor(scopes.remaining + paces.added_per_week * curves.working_weeks + 0.500001) as int) as to_finish
    from int_forecast_curves as curves
    inner join int_forecast_paces as paces on paces.subject_id = curves.subject_id and paces.origin = 0
    inner join int_forecast_open_scopes as scopes on scopes.kind = curves.kind and scopes.scope_id = curves.scope_id
    where curves.kind <> 'slice' and curves.day is not null
)

select kind, scope_id, day, confidence, least(at_least, to_finish) as at_least, to_finish
from grown
