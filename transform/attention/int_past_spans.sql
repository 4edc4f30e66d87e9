-- One row per start, blocked spell and day's end: the stretch from then to the last sync.
-- An age on any past day is the difference of two of these, so no issue is timed day by day.
-- materialized: scratch view
with moments as (
    select issue_id, calendar_id, 'since_start' as clock, 0 as pause_index, started_at as began_at
    from int_finishes
    where started_at is not null

    union all

    select
        issues.issue_id,
        issues.calendar_id,
        'since_block' as clock,
        pauses.pause_index,
        greatest(pauses.began_at, issues.started_at) as began_at
    from int_pauses as pauses
    inner join int_finishes as issues on issues.issue_id = pauses.issue_id
    where pauses.kind = 'blocked' and issues.started_at is not null

    union all

    select
        'calendar ' || cast(calendars.calendar_id as text) as issue_id,
        calendars.calendar_id,
        'since_day' as clock,
        days.day_index as pause_index,
        days.ended_at as began_at
    from int_day_ends as days
    cross join param_calendars as calendars
)

select
    moments.issue_id,
    moments.calendar_id,
    moments.clock,
    moments.pause_index,
    moments.began_at,
    period.synced_at as ended_at
from moments
cross join int_window as period
