-- One row per slice and confidence: how its forecasts of the last year fared.
-- A verdict other than `held` needs a gap that chance would give about once in twenty times, or less.
with gaps as (
    select
        counts.*,
        held - trials * cast(confidence as double) / 100 as gap,
        0.5 + 1.645 * sqrt(cast(trials * confidence * (100 - confidence) as double)) / 100 as gap_by_chance
    from int_forecast_trials as counts
)

select
    project_key,
    team,
    issue_type,
    confidence,
    weeks,
    trials,
    held,
    case
        when trials < 10 then null
        when gap < -gap_by_chance then 'overconfident'
        when gap > gap_by_chance then 'cautious'
        else 'held'
    end as verdict
from gaps
