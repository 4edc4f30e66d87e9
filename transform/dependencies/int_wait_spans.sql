-- One row per wait for a blocker, and one for the issue's life before it. That places the wait on the issue's clock.
-- materialized: scratch
select issue_id, calendar_id, 'wait' as clock, wait_index as pause_index, began_at, waited_until as ended_at
from int_dependencies
where waited_until is not null

union all

select
    issue_id, calendar_id, 'before_wait' as clock, wait_index as pause_index, created as began_at, began_at as ended_at
from int_dependencies
