-- One row per origin of a forecast, likeness and span: the hazard that was seen, and what the defaults expected.
-- materialized: scratch
with known_or_needed as (
    select
        origins.weeks_ago as origin,
        trials.likeness,
        trials.span_to,
        count(*) as trials,
        sum(trials.ended) as ended,
        sum(trials.hazard) as expected
    from int_outlook_trials as trials
    inner join int_outlook_mondays as origins on origins.is_origin and origins.weeks_ago <= trials.over_weeks_ago
    group by origins.weeks_ago, trials.likeness, trials.span_to
    union all
    select needed.weeks_ago, needed.likeness, spans.span_to, 0, 0, 0
    from (select distinct weeks_ago, likeness from int_outlook_traits where is_origin) as needed
    cross join (select distinct span_to from int_outlook_steps) as spans
),

totals as (
    select
        origin,
        likeness,
        span_to,
        -- The hazard at which that share would end, for all the trials. The half keeps it finite where all did.
        -sum(trials) * ln(1 - cast(sum(ended) as double) / (sum(trials) + 0.5)) as seen,
        sum(expected) as expected
    from known_or_needed
    group by origin, likeness, span_to
)

select totals.*, traits.project_key, traits.status, traits.is_working, traits.plan, traits.idle_band
from totals
inner join (
    select distinct likeness, project_key, status, is_working, plan, idle_band from int_outlook_traits
) as traits on traits.likeness = totals.likeness
