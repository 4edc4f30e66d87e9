-- One row per stretch in which an open issue has not moved.
-- materialized: scratch
select issue_id, calendar_id, 'still' as clock, 0 as pause_index, created as began_at, closed_at as ended_at
from int_finishes
where false
