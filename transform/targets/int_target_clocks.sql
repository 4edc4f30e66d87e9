-- One row per target and issue that it applies to, open or finished, with the ends of its clock.
-- Dropped work neither meets nor misses, and nor does an issue that is done at no known time.
-- materialized: scratch
select
    sorts.target_id,
    issues.issue_id,
    issues.calendar_id,
    'target ' || cast(sorts.target_id as text) as span_clock,
    case when targets.clock = 'cycle' then issues.started_at else issues.created end as began_at,
    -- Nobody waits any longer for the start of an issue that has finished.
    case
        when targets.clock = 'start' then least(issues.started_at, issues.closed_at)
        when targets.clock = 'lead' or issues.started_at is not null then issues.closed_at
    end as ended_at
from int_finishes as issues
inner join jira_issues as extracted on extracted.id = issues.issue_id
inner join int_target_sorts as sorts
    on sorts.project_key = coalesce(issues.project_key, '')
    and sorts.team = issues.team
    and sorts.issue_type = coalesce(extracted.issue_type, 'No type')
    and sorts.priority = coalesce(extracted.priority, '')
inner join param_targets as targets on targets.target_id = sorts.target_id
where issues.left_out_by is null and (
    issues.ended_at is null
    or (issues.closed_at is not null and not (issues.is_status_excluded or issues.has_excluded_resolution))
)
