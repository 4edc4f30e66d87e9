-- One row per project and team: the age at which its work is overdue, and whose cycle times say so.
-- It is their 85th percentile in the team, or else the project, or else the site: the first with 20 of them.
with timed as (
    select project_key, team, cycle_business_days
    from int_counted_issues
    where is_in_cohort and cycle_business_days is not null
),

pools as (
    select 'team' as basis, team as name, cycle_business_days from timed where team <> 'No team'
    union all
    select 'project' as basis, project_key as name, cycle_business_days from timed
    union all
    select 'site' as basis, '' as name, cycle_business_days from timed
),

limits as (
    select
        basis,
        name,
        count(*) as timed_issues,
        percentile_disc(0.85) within group (order by cycle_business_days) as business_days
    from pools
    group by basis, name
    having count(*) >= 20
)

select
    owners.project_key,
    owners.team,
    coalesce(teams.basis, projects.basis, site.basis) as basis,
    coalesce(teams.timed_issues, projects.timed_issues, site.timed_issues) as timed_issues,
    coalesce(teams.business_days, projects.business_days, site.business_days) as business_days
from (select distinct project_key, team from int_counted_issues) as owners
left join limits as teams on teams.basis = 'team' and teams.name = owners.team
left join limits as projects on projects.basis = 'project' and projects.name = owners.project_key
left join limits as site on site.basis = 'site'
