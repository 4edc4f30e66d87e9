-- One row per week, project, team and issue type in which something was resolved.
select closed_week as week_start, project_key, team, issue_type, count(*) as resolved
from flow_cohort
group by closed_week, project_key, team, issue_type
