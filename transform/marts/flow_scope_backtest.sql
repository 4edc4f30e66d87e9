-- One row per confidence: how the promises for epics and versions fared, when made again on past Mondays.
-- The verdict is as in flow_forecast_backtest.
with gaps as (
    select
        tests.*,
        held - trials * cast(confidence as double) / 100 as gap,
        0.5 + 1.645 * sqrt(cast(trials * confidence * (100 - confidence) as double)) / 100 as gap_by_chance
    from int_outlook_scope_tests as tests
)

select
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
