-- One row per issue resolved in the window.
with resolved as (
    select issues.*, cast(issues.closed_at at time zone period.timezone as date) as closed_day
    from int_issues as issues
    cross join int_window as period
    left join param_exclusions as excluded_resolutions
        on excluded_resolutions.setting = 'exclude_resolutions'
        and lower(excluded_resolutions.value) = lower(issues.resolution)
    where issues.closed_at >= period.window_start
        and issues.closed_at < period.window_end
        and excluded_resolutions.value is null
)

select
    resolved.issue_id,
    resolved.issue_key,
    resolved.summary,
    resolved.project_key,
    resolved.team,
    resolved.issue_type,
    resolved.resolution,
    resolved.created,
    resolved.started_at,
    resolved.closed_at,
    resolved.closed_day,
    calendar.week_start as closed_week,
    calendar.month_start as closed_month,
    leads.business_days as lead_business_days,
    cycles.business_days as cycle_business_days,
    -- Null for an issue that was never in progress, so that the mean is the Started coverage.
    cast(case when not resolved.was_in_progress then null when resolved.started_at is null then 0 else 1 end as double)
        as started_coverage
from resolved
inner join int_calendar as calendar on calendar.day = resolved.closed_day
left join (select * from int_business_days where clock = 'lead') as leads on leads.issue_id = resolved.issue_id
left join (select * from int_business_days where clock = 'cycle') as cycles on cycles.issue_id = resolved.issue_id
