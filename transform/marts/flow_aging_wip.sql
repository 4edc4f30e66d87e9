-- One row per issue that has started and is still open, with its age at the last sync.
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
    issues.age_business_days,
    issues.is_parked,
    issues.blocked_business_days,
    issues.issue_level,
    issues.priority,
    issues.sprint,
    issues.story_points,
    issues.parent_key,
    issues.is_flagged,
    issues.labels,
    issues.components,
    issues.fix_versions,
    issues.due_date,
    limits.business_days as overdue_after_business_days,
    limits.basis as overdue_basis,
    coalesce(issues.age_business_days > limits.business_days and not issues.is_parked, false) as is_overdue,
    standstills.still_business_days
    /* extra_fields of issues */
from int_counted_issues as issues
left join int_age_limits as limits on limits.project_key = issues.project_key and limits.team = issues.team
left join int_standstills as standstills on standstills.issue_id = issues.issue_id
where issues.age_business_days is not null
