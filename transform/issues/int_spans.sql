-- One row per stretch of time that is measured in business days.
-- materialized: scratch view
select issue_id, calendar_id, 'lead' as clock, 0 as pause_index, created as began_at, closed_at as ended_at
from int_finishes
where closed_at is not null

union all

select issue_id, calendar_id, 'cycle' as clock, 0 as pause_index, started_at as began_at, closed_at as ended_at
from int_finishes
where started_at is not null and closed_at is not null

union all

select issue_id, calendar_id, 'age' as clock, 0 as pause_index, started_at as began_at, period.synced_at as ended_at
from int_finishes
cross join int_window as period
where started_at is not null and ended_at is null

union all

-- Only the part of a pause that lies in the cycle or the age counts.
select
    pauses.issue_id,
    issues.calendar_id,
    pauses.kind as clock,
    pauses.pause_index,
    greatest(pauses.began_at, issues.started_at) as began_at,
    pauses.ended_at
from int_pauses as pauses
inner join int_finishes as issues on issues.issue_id = pauses.issue_id
where pauses.ended_at > issues.started_at

union all

select issue_id, calendar_id, clock, pause_index, began_at, ended_at
from int_wait_spans

union all

select issue_id, calendar_id, clock, pause_index, began_at, ended_at
from int_still_spans

union all

select issue_id, calendar_id, clock, pause_index, began_at, ended_at
from int_target_spans

union all

select issue_id, calendar_id, clock, pause_index, began_at, ended_at
from int_past_spans
