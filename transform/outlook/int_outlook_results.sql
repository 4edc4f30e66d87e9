-- One row per origin and trial that was over by then, with the endings that the learnt rates expect of it.
-- materialized: scratch
select
    rates.origin,
    trials.weeks_ago,
    trials.project_key,
    trials.scope,
    trials.issue_type,
    trials.status,
    trials.is_working,
    trials.is_blocked,
    trials.span_to,
    trials.ended,
    trials.dropped,
    trials.expected * rates.factor as expected
from int_outlook_trials as trials
inner join int_outlook_rates as rates
    on rates.project_key = trials.project_key
    and rates.is_working = trials.is_working
    and rates.plan = trials.plan
    and rates.idle_band = trials.idle_band
    and rates.span_to = trials.span_to
where rates.origin <= trials.over_weeks_ago
