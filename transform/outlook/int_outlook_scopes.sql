-- One row per epic, version or open sprint with open issues: its date, and the calendar that most of them are on.
-- `by_day` is the day that chances are given for: its own date while that is ahead, but no more than a year ahead.
with by_calendar as (
    select
        kind,
        scope_id,
        calendar_id,
        sum(count(*)) over own as remaining,
        min(min(idle_weeks)) over own as idle_weeks,
        row_number() over (partition by kind, scope_id order by count(*) desc, calendar_id) as place
    from int_outlook_open_issues
    group by kind, scope_id, calendar_id
    window own as (partition by kind, scope_id)
),

dates as (
    select 'epic' as kind, epic_key as scope_id, due_date as due_day from flow_epics
    union all
    select 'version', version_id, release_date from flow_versions
    union all
    select 'sprint', sprints.sprint_id, cast(sprints.planned_end_at at time zone period.timezone as date)
    from int_sprints as sprints
    cross join int_window as period
),

year_ahead as (
    select min(day) as today, max(day) as last_day from int_outlook_moments
)

select
    scopes.kind,
    scopes.scope_id,
    scopes.calendar_id,
    cast(scopes.remaining as bigint) as remaining,
    scopes.idle_weeks,
    dates.due_day,
    dates.due_day >= year_ahead.today as is_due_ahead,
    case
        when dates.due_day >= year_ahead.today then least(dates.due_day, year_ahead.last_day)
        else year_ahead.today + 84
    end as by_day
from by_calendar as scopes
left join dates on dates.kind = scopes.kind and dates.scope_id = scopes.scope_id
cross join year_ahead
where scopes.place = 1
