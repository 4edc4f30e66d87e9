-- One row per unbroken stretch in which an issue was blocked, and one per stretch in which it was blocked or waiting.
-- Flags and statuses overlap, and time under both counts once. A stretch ends when the issue does, or at the last sync.
-- materialized: scratch
with causes as (
    select issue_id, entered_at as began_at, exited_at as ended_at, is_blocked, false as is_flag
    from int_visits
    where is_blocked or is_waiting
    union all
    select issue_id, valid_from as began_at, valid_to as ended_at, true as is_blocked, true as is_flag
    from fct_field_values
    where field = 'is_flagged' and coalesce(number = 1, coalesce(value, value_id) is not null)
),

clipped as (
    select
        causes.issue_id,
        kinds.kind,
        causes.is_flag,
        causes.began_at,
        least(coalesce(causes.ended_at, period.synced_at), coalesce(issues.ended_at, period.synced_at)) as ended_at,
        causes.ended_at is null and issues.ended_at is null as is_ongoing
    from causes
    inner join int_finishes as issues on issues.issue_id = causes.issue_id
    cross join int_window as period
    cross join (select unnest(['blocked', 'waiting']) as kind) as kinds
    where causes.is_blocked or kinds.kind = 'waiting'
),

chained as (
    select
        clipped.*,
        max(ended_at) over (
            partition by issue_id, kind order by began_at, ended_at rows between unbounded preceding and 1 preceding
        ) as reached_before
    from clipped
    where began_at < ended_at or is_ongoing
),

numbered as (
    select
        chained.*,
        count(case when reached_before is null or reached_before < began_at then 1 end)
            over (partition by issue_id, kind order by began_at) - 1 as pause_index
    from chained
)

select
    issue_id,
    kind,
    pause_index,
    min(began_at) as began_at,
    greatest(max(ended_at), min(began_at)) as ended_at,
    bool_or(is_ongoing) as is_ongoing,
    bool_or(is_flag) as was_flagged,
    bool_or(not is_flag) as was_in_status,
    bool_or(is_ongoing and is_flag) as is_flagged,
    bool_or(is_ongoing and not is_flag) as is_in_status
from numbered
group by issue_id, kind, pause_index
