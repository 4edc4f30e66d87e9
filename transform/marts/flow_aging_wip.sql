-- One row per issue that has started and not finished, with its age at the last sync.
select
    issues.issue_id,
    issues.issue_key,
    issues.summary,
    issues.project_key,
    issues.team,
    issues.issue_type,
    issues.assignee,
    issues.status,
    issues.started_at,
    ages.business_days as age_business_days
from int_issues as issues
inner join int_business_days as ages on ages.issue_id = issues.issue_id and ages.clock = 'age'
