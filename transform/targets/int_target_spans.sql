-- One row per target's clock that has begun, with pause_index 0, and one per pause, cut to that clock.
-- materialized: scratch
with begun as (
    select
        clocks.target_id,
        clocks.issue_id,
        clocks.calendar_id,
        clocks.span_clock,
        clocks.began_at,
        coalesce(clocks.ended_at, period.synced_at) as ended_at
    from int_target_clocks as clocks
    cross join int_window as period
    where clocks.began_at is not null
)

select issue_id, calendar_id, span_clock as clock, 0 as pause_index, began_at, ended_at
from begun

union all

select
    begun.issue_id,
    begun.calendar_id,
    begun.span_clock as clock,
    pauses.segment_index + 1 as pause_index,
    greatest(pauses.entered_at, begun.began_at) as began_at,
    least(coalesce(pauses.exited_at, begun.ended_at), begun.ended_at) as ended_at
from begun
inner join int_target_pauses as pauses on pauses.target_id = begun.target_id and pauses.issue_id = begun.issue_id
