-- One row per origin of a forecast, group of like issues and span: how many times the default rate they end at.
-- Each step corrects the last by what ended over what it expected, in a narrower group. The number that is added to
-- both keeps a group with few endings close to the wider one, so a small project borrows from the site.
-- materialized: scratch
with totals as (
    select
        project_key, is_working, plan, idle_band, span_to, over_weeks_ago, sum(ended) as ended, sum(expected) as expected
    from int_outlook_trials
    group by project_key, is_working, plan, idle_band, span_to, over_weeks_ago
),

known_or_needed as (
    select
        origins.weeks_ago as origin,
        totals.project_key,
        totals.is_working,
        totals.plan,
        totals.idle_band,
        totals.span_to,
        totals.ended,
        totals.expected
    from totals
    inner join int_outlook_mondays as origins on origins.is_origin and origins.weeks_ago <= totals.over_weeks_ago
    union all
    select needed.*, spans.span_to, 0, 0
    from (
        select distinct weeks_ago, project_key, is_working, plan, idle_band from int_outlook_traits where is_origin
    ) as needed
    cross join (select distinct span_to from int_outlook_steps) as spans
),

alike as (
    select origin, project_key, is_working, plan, idle_band, span_to, sum(ended) as ended, sum(expected) as expected
    from known_or_needed
    group by origin, project_key, is_working, plan, idle_band, span_to
),

by_site as (
    select alike.*, (3 + sum(ended) over peers) / (3 + sum(expected) over peers) as site_factor
    from alike
    window peers as (partition by origin, span_to, is_working)
),

by_plan as (
    select
        by_site.*,
        site_factor * (15 + sum(ended) over peers) / (15 + sum(expected * site_factor) over peers) as plan_factor
    from by_site
    window peers as (partition by origin, span_to, is_working, plan)
),

by_idling as (
    select
        by_plan.*,
        plan_factor * (15 + sum(ended) over peers) / (15 + sum(expected * plan_factor) over peers) as idle_factor
    from by_plan
    window peers as (partition by origin, span_to, is_working, idle_band)
),

by_project as (
    select
        by_idling.*,
        idle_factor * (10 + sum(ended) over peers) / (10 + sum(expected * idle_factor) over peers) as project_factor
    from by_idling
    window peers as (partition by origin, span_to, is_working, project_key)
)

select
    origin,
    project_key,
    is_working,
    plan,
    idle_band,
    span_to,
    project_factor * (30 + sum(ended) over peers) / (30 + sum(expected * project_factor) over peers) as factor
from by_project
window peers as (partition by origin, span_to, is_working, project_key, plan, idle_band)
