-- One row per origin of a forecast, likeness and span: how many times the default hazard such issues end at.
-- Each step corrects the last by what was seen over what it expected, among narrower peers. The number that is added to
-- both keeps peers with few endings close to the step before, so a small project borrows from the site.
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
),

alike as (
    select totals.*, traits.project_key, traits.status, traits.is_working, traits.plan, traits.idle_band
    from totals
    inner join (
        select distinct likeness, project_key, status, is_working, plan, idle_band from int_outlook_traits
    ) as traits on traits.likeness = totals.likeness
),

by_site as (
    select alike.*, (3 + sum(seen) over peers) / (3 + sum(expected) over peers) as site_factor
    from alike
    window peers as (partition by origin, span_to, is_working)
),

by_plan as (
    select
        by_site.*,
        site_factor * (15 + sum(seen) over peers) / (15 + sum(expected * site_factor) over peers) as plan_factor
    from by_site
    window peers as (partition by origin, span_to, is_working, plan)
),

by_idling as (
    select
        by_plan.*,
        plan_factor * (15 + sum(seen) over peers) / (15 + sum(expected * plan_factor) over peers) as idle_factor
    from by_plan
    window peers as (partition by origin, span_to, is_working, idle_band)
),

by_project as (
    select
        by_idling.*,
        idle_factor * (10 + sum(seen) over peers) / (10 + sum(expected * idle_factor) over peers) as project_factor
    from by_idling
    window peers as (partition by origin, span_to, is_working, project_key)
),

by_status as (
    select
        by_project.*,
        project_factor * (20 + sum(seen) over peers) / (20 + sum(expected * project_factor) over peers)
            as status_factor
    from by_project
    window peers as (partition by origin, span_to, project_key, status)
)

select origin, likeness, span_to, status_factor * (30 + seen) / (30 + expected * status_factor) as factor
from by_status
