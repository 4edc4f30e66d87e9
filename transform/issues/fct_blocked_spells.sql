-- One row per unbroken stretch in which an issue was flagged or in a blocked status, before it ended.
select
    pauses.issue_id,
    pauses.pause_index as spell_index,
    pauses.began_at,
    case when not pauses.is_ongoing then pauses.ended_at end as ended_at,
    pauses.was_flagged,
    pauses.was_in_status as was_in_blocked_status,
    coalesce(clocks.working_ms, 0) / 86400000 as blocked_business_days,
    pauses.is_flagged,
    pauses.is_in_status as is_in_blocked_status
from int_pauses as pauses
left join int_business_days as clocks
    on clocks.issue_id = pauses.issue_id and clocks.clock = pauses.kind and clocks.pause_index = pauses.pause_index
where pauses.kind = 'blocked'
