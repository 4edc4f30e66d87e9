-- One row per epic or version with open issues: what it has finished, and its pace and growth over eight weeks.
-- What was added up to a week after work on it began is the plan, not growth. Removals and drops count against it.
with members as (
    select
        members.kind,
        members.scope_id,
        epoch_ms(period.synced_at) as synced_ms,
        epoch_ms(least(members.added_at, issues.ended_at)) as added_ms,
        epoch_ms(coalesce(members.removed_at, issues.ended_at)) as left_ms,
        epoch_ms(greatest(members.added_at, coalesce(issues.started_at, issues.ended_at))) as begun_ms,
        coalesce(issues.started_at, issues.ended_at) is not null and members.removed_at is null as is_begun,
        members.removed_at is null and issues.ended_at is not null and issues.dropped_by is null as is_finished
    from fct_scope as members
    inner join int_outlook_scopes as scopes on scopes.kind = members.kind and scopes.scope_id = members.scope_id
    inner join int_counted_issues as issues on issues.issue_id = members.issue_id
    cross join int_window as period
    -- An issue that left only after it had ended changed nothing of what remains.
    where members.removed_at is null or issues.ended_at is null or members.removed_at < issues.ended_at
),

aged as (
    select
        kind,
        scope_id,
        is_finished,
        cast(synced_ms - added_ms as double) / 604800000 as added_weeks_ago,
        cast(synced_ms - left_ms as double) / 604800000 as left_weeks_ago,
        cast(synced_ms - coalesce(min(case when is_begun then begun_ms end) over own, synced_ms) as double) / 604800000
            as weeks_of_work
    from members
    window own as (partition by kind, scope_id)
),

counts as (
    select
        kind,
        scope_id,
        count(case when is_finished then 1 end) as done,
        count(case when is_finished and left_weeks_ago <= 8 then 1 end) as finished,
        count(case when added_weeks_ago < least(weeks_of_work - 1, 8) then 1 end)
        - count(case when not is_finished and left_weeks_ago < least(weeks_of_work - 1, 8) then 1 end) as added,
        least(greatest(max(weeks_of_work), 2), 8) as weeks
    from aged
    group by kind, scope_id
)

select
    kind,
    scope_id,
    done,
    cast(round(finished / weeks, 6) as double) as issues_per_week,
    cast(round(greatest(added, 0) / weeks, 6) as double) as added_per_week
from counts
