-- One row per slice with a forecast, origin, moment ahead and confidence: the issues finished by then, at least.
-- The square root of a count is close to normal. Its variance has a part from week to week, which averages out, and
-- a part from the pace itself, which does not. Neither outgrows the count, so `at_least` never falls with time.
-- materialized: view
with roots as (
    select
        slices.*,
        paces.origin,
        horizons.weeks,
        horizons.day,
        sqrt(greatest(paces.issues_per_week * horizons.working_weeks - paces.skew, 0)) as middle,
        sqrt(paces.root_variance * (1 + paces.pace_variance * horizons.working_weeks)) as spread
    from int_forecast_slices as slices
    inner join int_forecast_paces as paces on paces.series_id = slices.series_id
    inner join int_forecast_horizons as horizons on horizons.mix_id = slices.mix_id and horizons.origin = paces.origin
    where paces.reason is null
),

bounds as (
    select roots.*, confidences.confidence, greatest(middle - confidences.deviations * spread, 0) as root
    from roots
    cross join int_forecast_confidences as confidences
)

select
    series_id,
    project_key,
    team,
    issue_type,
    origin,
    weeks,
    day,
    confidence,
    -- Just over a half, so that every engine rounds a tie the same way.
    cast(floor(root * root + 0.500001) as int) as at_least
from bounds
