-- One row per result that a back-test had: whether so many of so many trials fits the confidence.
-- A verdict other than `held` needs a gap that chance would give about once in twenty times, or less.
with results as (
    select confidence, trials, held from int_forecast_trials
    union
    select confidence, trials, held from int_outlook_scope_tests
),

gaps as (
    select
        results.*,
        held - trials * cast(confidence as double) / 100 as gap,
        0.5 + 1.645 * sqrt(cast(trials * confidence * (100 - confidence) as double)) / 100 as gap_by_chance
    from results
)

select
    confidence,
    trials,
    held,
    case
        when trials < 10 then null
        when gap < -gap_by_chance then 'overconfident'
        when gap > gap_by_chance then 'cautious'
        else 'held'
    end as verdict
from gaps
