-- One row per subject of a forecast, calendar and week in which it finished issues or its scope changed.
-- A subject is a slice, where null stands for all, or an epic or version with work left.
-- `weeks_ago` is null for what happened outside the whole weeks.
-- materialized: scratch
with slice_days as (
    select
        issues.project_key,
        issues.team,
        issues.issue_type,
        issues.calendar_id,
        cast(issues.closed_at at time zone period.timezone as date) as day,
        count(*) as finished
    from int_counted_issues as issues
    cross join int_window as period
    where issues.closed_at is not null and issues.dropped_by is null
    group by 1, 2, 3, 4, 5
),

-- An issue that left only after it had ended changed nothing of what remains.
members as (
    select
        members.kind,
        members.scope_id,
        issues.calendar_id,
        least(members.added_at, issues.ended_at) as added_at,
        coalesce(members.removed_at, issues.ended_at) as left_at,
        members.removed_at is null and issues.closed_at is not null and issues.dropped_by is null
            as is_finished
    from fct_scope as members
    inner join int_forecast_open_scopes as scopes on scopes.kind = members.kind and scopes.scope_id = members.scope_id
    inner join int_counted_issues as issues on issues.issue_id = members.issue_id
    where members.removed_at is null or issues.ended_at is null or members.removed_at < issues.ended_at
),

scope_changes as (
    select
        members.kind,
        members.scope_id,
        members.calendar_id,
        case when ends.is_addition then members.added_at else members.left_at end as changed_at,
        case when not ends.is_addition and members.is_finished then 1 else 0 end as finished,
        case when ends.is_addition then 1 when members.is_finished then 0 else -1 end as added
    from members
    cross join (select unnest([true, false]) as is_addition) as ends
    where ends.is_addition or members.left_at is not null
),

days as (
    select weeks.calendar_id, calendar.day, weeks.weeks_ago
    from int_forecast_weeks as weeks
    inner join int_calendar as calendar on calendar.week_start = weeks.week_start
),

slice_weeks as (
    select
        slices.project_key, slices.team, slices.issue_type, slices.calendar_id, days.weeks_ago,
        sum(finished) as finished
    from slice_days as slices
    left join days on days.calendar_id = slices.calendar_id and days.day = slices.day
    group by slices.project_key, slices.team, slices.issue_type, slices.calendar_id, days.weeks_ago
),

counts as (
    select
        'slice' as kind,
        cast(null as text) as scope_id,
        project_key,
        team,
        issue_type,
        calendar_id,
        weeks_ago,
        cast(sum(finished) as int) as finished,
        0 as added
    from slice_weeks
    group by calendar_id, weeks_ago, cube (project_key, team, issue_type)
    union all
    select
        changes.kind,
        changes.scope_id,
        null,
        null,
        null,
        changes.calendar_id,
        days.weeks_ago,
        cast(sum(changes.finished) as int),
        cast(sum(changes.added) as int)
    from scope_changes as changes
    cross join int_window as period
    left join days
        on days.calendar_id = changes.calendar_id
        and days.day = cast(changes.changed_at at time zone period.timezone as date)
    group by changes.kind, changes.scope_id, changes.calendar_id, days.weeks_ago
)

select cast(dense_rank() over (order by kind, scope_id, project_key, team, issue_type) as int) as subject_id, counts.*
from counts
