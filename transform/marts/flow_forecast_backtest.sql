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
    subjects.project_key,
    subjects.team,
    subjects.issue_type,
    gaps.confidence,
    gaps.weeks,
    gaps.trials,
    gaps.held,
    case
        when gaps.trials < 10 then null
        when gaps.gap < -gaps.gap_by_chance then 'overconfident'
        when gaps.gap > gaps.gap_by_chance then 'cautious'
        else 'held'
    end as verdict
from gaps
inner join int_forecast_subjects as subjects on subjects.subject_id = gaps.subject_id
