-- One row per epic or version with a forecast, day of the year from the last sync and confidence.
-- By the day's end it has finished the fewer of the issues that its pace gets through and those that no longer linger.
-- `at_least` counts only what remains now, since real scopes stop growing. `to_finish` has what will have been added.
with days as (
    select
        curves.kind,
        curves.scope_id,
        curves.day,
        curves.confidence,
        curves.at_least as at_pace,
        waits.remaining,
        cast(floor(waits.remaining + paces.added_per_week * curves.working_weeks + 0.500001) as int) as to_finish,
        -- The longer an issue has waited, the less likely it is to end in the next week.
        case
            when waits.wait_weeks = 0 then 1
            else 1 - power(waits.wait_weeks / (waits.wait_weeks + curves.working_weeks), 2)
        end as share_ended
    from int_forecast_curves as curves
    inner join int_forecast_paces as paces on paces.subject_id = curves.subject_id and paces.origin = 0
    inner join int_forecast_waits as waits
        on waits.subject_id = curves.subject_id and waits.confidence = curves.confidence
    where curves.kind <> 'slice' and curves.day is not null
)

-- A lingering share never reaches 1. With the added half, the last issue counts once under half of one is left.
select
    kind,
    scope_id,
    day,
    confidence,
    least(at_pace, cast(floor((remaining + 0.5) * share_ended) as int)) as at_least,
    to_finish,
    least(at_pace, (to_finish + 0.5) * share_ended) >= to_finish as is_all_finished
from days
