-- One row per epic or version with work left.
select kind, scope_id, remaining
from int_scope_progress
where remaining > 0
