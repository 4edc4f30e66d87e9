-- One row per project, team, issue type, calendar and week in which they finished issues.
-- `weeks_ago` is null for what was finished outside the whole weeks.
-- materialized: scratch
with finishes as (
    select
        issues.project_key,
        issues.team,
        issues.issue_type,
        issues.calendar_id,
        cast(date_trunc('week', issues.closed_at at time zone period.timezone) as date) as week_start
    from int_counted_issues as issues
    cross join int_window as period
    where issues.closed_at is not null and issues.dropped_by is null
)

select
    finishes.project_key,
    finishes.team,
    finishes.issue_type,
    finishes.calendar_id,
    weeks.weeks_ago,
    count(*) as finished
from finishes
left join int_forecast_weeks as weeks
    on weeks.calendar_id = finishes.calendar_id and weeks.week_start = finishes.week_start
group by finishes.project_key, finishes.team, finishes.issue_type, finishes.calendar_id, weeks.weeks_ago
