-- One row per origin of a forecast, likeness and span: how many times the default hazard such issues end at.
-- Each step corrects the last by what was seen over what it expected, among narrower peers. The number that is added to
-- both keeps peers with few endings close to the step before, so a small project borrows from the site.
-- materialized: scratch
with by_site as (
    select alike.*, (3 + sum(seen) over peers) / (3 + sum(expected) over peers) as site_factor
    from int_outlook_tallies as alike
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
