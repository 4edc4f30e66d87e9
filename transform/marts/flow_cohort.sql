-- One row per issue finished in the window.
with finished as (
    select issues.*, cast(issues.closed_at at time zone period.timezone as date) as closed_day
    from int_counted_issues as issues
    cross join int_window as period
    where issues.is_in_cohort
)

select
    issues.issue_id,
    issues.issue_key,
    issues.summary,
    issues.project_key,
    issues.team,
    issues.issue_type,
    issues.resolution,
    issues.created,
    issues.started_at,
    issues.closed_at,
    issues.closed_day,
    cast(date_trunc('week', issues.closed_day) as date) as closed_week,
    cast(date_trunc('month', issues.closed_day) as date) as closed_month,
    issues.lead_business_days,
    issues.cycle_business_days,
    issues.started_coverage,
    issues.blocked_business_days,
    issues.assignee,
    issues.issue_level,
    issues.priority,
    issues.sprint,
    issues.story_points,
    issues.parent_key,
    issues.is_flagged,
    issues.labels,
    issues.components,
    issues.fix_versions,
    issues.due_date
    /* extra_fields of issues */
from finished as issues
