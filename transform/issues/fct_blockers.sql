-- One row per open issue and unfinished issue that blocks it now.
select issue_id, blocker_id, blocker_key, blocker_status, link
from int_dependencies
where is_waiting
