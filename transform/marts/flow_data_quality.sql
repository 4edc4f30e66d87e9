-- One row per issue and finding.
with vanished as (
    select issue_id, min(status) as status
    from int_visits
    where not is_in_use
    group by issue_id
),

findings as (
    select unnest([
        'resolved_without_start', 'resolved_before_start', 'done_without_resolution_date', 'resolved_but_not_done',
        'broken_history', 'mismatched_history', 'missing_history', 'history_before_creation', 'unknown_status'
    ]) as finding
)

select
    issues.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    issues.issue_type,
    findings.finding,
    case when findings.finding = 'unknown_status' then vanished.status else issues.status end as status
from int_issues as issues
inner join jira_issues as extracted on extracted.id = issues.issue_id
left join vanished on vanished.issue_id = issues.issue_id
cross join findings
where case findings.finding
    when 'resolved_without_start' then issues.closed_at is not null and issues.started_at is null
    when 'resolved_before_start' then issues.closed_at < issues.started_at
    when 'done_without_resolution_date' then issues.category = 'done' and issues.closed_at is null
    when 'resolved_but_not_done' then issues.category <> 'done' and issues.closed_at is not null
    when 'broken_history' then extracted.history_is_broken
    when 'mismatched_history' then extracted.history_is_mismatched
    when 'missing_history' then extracted.history_is_missing
    when 'history_before_creation' then extracted.history_precedes_creation
    when 'unknown_status' then vanished.status is not null
end
