-- One row per subject: what its forecast from the last sync stands on, or the reason why it has none.
-- materialized: view
select
    subjects.*,
    paces.history_from,
    coalesce(paces.history_weeks, 0) as history_weeks,
    coalesce(paces.finished, 0) as finished,
    paces.issues_per_week,
    paces.added_per_week,
    paces.root_variance,
    paces.skew,
    paces.pace_variance,
    coalesce(paces.is_active, false) as is_active,
    case
        when paces.subject_id is null then 'Too little to go on: nothing was finished in a whole week on record.'
        else paces.reason
    end as reason
from int_forecast_subjects as subjects
left join int_forecast_paces as paces on paces.subject_id = subjects.subject_id and paces.origin = 0
