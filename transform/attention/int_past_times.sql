-- One row per start, blocked spell and day's end: the working time from then to the last sync.
select issue_id, clock, pause_index, working_ms
from int_business_days
where clock in ('since_start', 'since_block', 'since_day')
