-- One row per stretch of time that is measured in business days.
-- materialized: view
select id as issue_id, 'lead' as clock, created as began_at, closed_at as ended_at
from jira_issues
where closed_at is not null

union all

select issues.issue_id, 'cycle', issues.started_at, issues.closed_at
from int_issues as issues
where issues.started_at is not null and issues.closed_at is not null

union all

select issues.issue_id, 'age', issues.started_at, period.synced_at
from int_issues as issues
cross join int_window as period
where issues.started_at is not null and issues.finished_at is null

union all

select
    issues.issue_id,
    'waiting',
    greatest(visits.entered_at, issues.started_at),
    least(coalesce(visits.exited_at, issues.closed_at), issues.closed_at)
from int_issues as issues
inner join int_visits as visits on visits.issue_id = issues.issue_id and visits.is_waiting
where issues.started_at is not null and issues.closed_at is not null
