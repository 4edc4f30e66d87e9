-- One row per issue finished in a whole week, and slice that it is in: the site, its project, its team, and both.
-- An empty text stands for all, since only an equality makes a quick join on every engine.
-- materialized: view
with levels as (
    select unnest([true, false]) as is_split
)

select
    case when by_project.is_split then cohort.project_key else '' end as project_key,
    case when by_team.is_split then cohort.team else '' end as team,
    weeks.week_start,
    cohort.cycle_business_days,
    cohort.lead_business_days
from flow_cohort as cohort
inner join flow_weeks as weeks on weeks.week_start = cohort.closed_week
cross join levels as by_project
cross join levels as by_team
where not weeks.is_partial
