-- One row per stretch in which an issue waited for a blocker.
-- materialized: scratch
select issue_id, calendar_id, 'wait' as clock, 0 as pause_index, created as began_at, closed_at as ended_at
from int_finishes
where false
