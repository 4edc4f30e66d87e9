-- One row per epic or version and day on which it changed: the issues in it and those no longer open, at the day's end.
-- Dropped work leaves the scope when it is closed.
with stretches as (
    select
        members.kind,
        members.scope_id,
        counts.is_finished,
        greatest(members.added_at, case when counts.is_finished then issues.ended_at end) as began_at,
        least(members.removed_at, case when issues.dropped_by is not null then issues.ended_at end) as ended_at
    from fct_scope as members
    inner join int_counted_issues as issues on issues.issue_id = members.issue_id
    cross join (select unnest([false, true]) as is_finished) as counts
    where not counts.is_finished or issues.ended_at is not null
),

moves as (
    select
        stretches.kind,
        stretches.scope_id,
        stretches.is_finished,
        directions.change,
        case when directions.change = 1 then stretches.began_at else stretches.ended_at end as moved_at
    from stretches
    cross join (select unnest([1, -1]) as change) as directions
    where stretches.ended_at is null or stretches.began_at < stretches.ended_at
),

dated as (
    select moves.*, cast(moves.moved_at at time zone period.timezone as date) as day
    from moves
    cross join int_window as period
    where moves.moved_at is not null
),

changes as (
    select
        kind,
        scope_id,
        day,
        sum(case when is_finished then 0 else change end) as issues,
        sum(case when is_finished then change else 0 end) as finished
    from dated
    group by kind, scope_id, day
)

select
    kind,
    scope_id,
    day,
    cast(sum(issues) over (partition by kind, scope_id order by day) as bigint) as issues,
    cast(sum(finished) over (partition by kind, scope_id order by day) as bigint) as finished
from changes
