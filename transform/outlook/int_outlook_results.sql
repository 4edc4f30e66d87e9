-- One row per origin and trial of the first four weeks that was over by then, with the chance that the rates give it.
-- materialized: scratch
select
    rates.origin,
    trials.weeks_ago,
    trials.project_key,
    trials.scope,
    trials.issue_type,
    trials.is_working,
    trials.is_blocked,
    trials.ended,
    trials.dropped,
    1 - exp(-trials.hazard * rates.factor) as expected
from int_outlook_trials as trials
inner join int_outlook_rates as rates on rates.likeness = trials.likeness and rates.span_to = trials.span_to
where rates.origin <= trials.over_weeks_ago and trials.span_to <= 4
