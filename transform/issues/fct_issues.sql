-- One row per live issue, counted or not, with its dimensions, its landmarks and its clocks.
-- Whole milliseconds are added before dividing, so that the order of the rows cannot change a last digit.
with clocks as (
    select
        issue_id,
        sum(case when clock = 'lead' then working_ms end) / 86400000 as lead_days,
        sum(case when clock = 'cycle' then working_ms end) / 86400000 as cycle_days,
        sum(case when clock = 'age' then working_ms end) / 86400000 as age_days,
        sum(case when clock = 'blocked' then working_ms else 0 end) / 86400000 as blocked_days,
        sum(case when clock = 'waiting' then working_ms else 0 end) / 86400000 as waiting_days,
        bool_or(clock in ('cycle', 'age')) as is_timed_from_start
    from int_business_days
    group by issue_id
),

measures_waiting as (
    select distinct override from param_statuses where setting = 'waiting'
)

select
    issues.issue_id,
    extracted.key as issue_key,
    extracted.summary,
    issues.project_key,
    issues.team,
    coalesce(extracted.issue_type, 'No type') as issue_type,
    coalesce(extracted.issue_level, 'standard') as issue_level,
    extracted.priority,
    extracted.assignee,
    extracted.resolution,
    extracted.sprint,
    extracted.story_points,
    extracted.assignee_id,
    extracted.parent_key,
    extracted.is_flagged,
    extracted.labels,
    extracted.components,
    extracted.fix_versions,
    -- A stream map may have rewritten it.
    case
        when regexp_matches(extracted.due_date, '^[0-9]{4}-[0-9]{2}-[0-9]{2}')
            then try_cast(left(extracted.due_date, 10) as date)
    end as due_date,
    issues.status,
    extracted.status_id,
    issues.category as status_category,
    issues.status_since,
    issues.has_unlogged_move,
    issues.visits,
    issues.override,
    issues.calendar_id,
    issues.finished_by,
    issues.left_out_by,
    case
        when issues.closed_at is null then null
        when issues.is_status_excluded then 'exclude_statuses'
        when issues.has_excluded_resolution then 'exclude_resolutions'
    end as dropped_by,
    issues.created,
    issues.first_worked_at,
    issues.started_at,
    issues.resolved_at,
    issues.done_at,
    issues.closed_at,
    issues.ended_at,
    issues.doubt,
    clocks.age_days is not null and backlog.status is not null and not issues.is_status_named as is_parked,
    -- Null for an issue that was never worked on, so that the mean is the Started coverage.
    cast(case
        when issues.started_at <= issues.first_worked_at then 1
        when issues.first_worked_at is not null then 0
    end as double) as started_coverage,
    clocks.lead_days as lead_business_days,
    clocks.cycle_days as cycle_business_days,
    clocks.age_days as age_business_days,
    case when clocks.is_timed_from_start then clocks.blocked_days end as blocked_business_days,
    case
        when clocks.is_timed_from_start and measures_waiting.override is not null then clocks.waiting_days
    end as waiting_business_days
    /* extra_fields of extracted */
from int_finishes as issues
inner join jira_issues as extracted on extracted.id = issues.issue_id
left join clocks on clocks.issue_id = issues.issue_id
left join measures_waiting on measures_waiting.override = issues.override
left join int_backlog_statuses as backlog
    on backlog.project_key = issues.project_key and backlog.status = issues.status and issues.category = 'new'
