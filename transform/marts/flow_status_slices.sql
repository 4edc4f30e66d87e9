-- One row per status and combination of project, team and issue type, where null stands for all of them:
-- the calendar hours that the cohort's issues spent there.
select
    stays.status,
    cohort.project_key,
    cohort.team,
    cohort.issue_type,
    count(*) as issues,
    percentile_disc(0.50) within group (order by stays.status_hours) as p50_status_hours,
    percentile_disc(0.85) within group (order by stays.status_hours) as p85_status_hours
from flow_time_in_status as stays
inner join flow_cohort as cohort on cohort.issue_id = stays.issue_id
where coalesce(stays.category, '') <> 'done'
group by stays.status, cube (cohort.project_key, cohort.team, cohort.issue_type)
