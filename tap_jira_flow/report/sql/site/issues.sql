-- One row per issue. Instants are milliseconds since 1970, and clocks are business days, unrounded.
select
    numbers.issue,
    issues.issue_key as key,
    issues.summary,
    issues.project_key as project,
    issues.team,
    issues.issue_type as type,
    issues.priority,
    issues.resolution,
    issues.assignee,
    issues.status,
    issues.labels,
    issues.components,
    issues.fix_versions as versions,
    epics.scope_id as epic,
    issues.story_points as points,
    issues.override,
    issues.left_out_by is null as counts,
    issues.has_excluded_resolution as is_dropped,
    issues.is_parked,
    coalesce(rework.reopens, 0) > 0 as was_reopened,
    epoch_ms(issues.created) as created_at,
    epoch_ms(issues.started_at) as started_at,
    epoch_ms(issues.closed_at) as closed_at,
    epoch_ms(issues.ended_at) as ended_at,
    issues.lead_business_days as lead,
    issues.cycle_business_days as cycle,
    issues.age_business_days as age,
    issues.blocked_business_days as blocked,
    issues.waiting_business_days as waiting
    /* extra_fields */
from report_numbering as numbers
inner join fct_issues as issues using (issue_id)
left join (select issue_id, scope_id from fct_scope where kind = 'epic' and removed_at is null) as epics using (issue_id)
left join (select issue_id, reopens from flow_rework where reopens > 0) as rework using (issue_id)
order by numbers.issue
