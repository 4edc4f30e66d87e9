-- One row per epic or version with a forecast, and confidence: the first day by which it finishes what remains,
-- with and without what will have been added by then.
select
    curves.subject_id,
    curves.confidence,
    min(curves.day) as fixed_scope_finish_day,
    min(
        case
            when curves.at_least + 0.499999 > scopes.remaining + paces.added_per_week * curves.working_weeks
                then curves.day
        end
    ) as finish_day
from int_forecast_curves as curves
inner join int_forecast_paces as paces on paces.subject_id = curves.subject_id and paces.origin = 0
inner join int_forecast_open_scopes as scopes on scopes.kind = curves.kind and scopes.scope_id = curves.scope_id
where curves.kind <> 'slice' and curves.day is not null and curves.at_least >= scopes.remaining
group by curves.subject_id, curves.confidence
