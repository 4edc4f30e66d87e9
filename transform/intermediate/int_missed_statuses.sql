-- One row per In Progress status that was visited by issues of the cohort which never entered Started.
select visits.status, count(distinct visits.issue_id) as issues
from flow_cohort as cohort
inner join int_visits as visits on visits.issue_id = cohort.issue_id
where cohort.started_at is null and visits.category = 'indeterminate'
group by visits.status
