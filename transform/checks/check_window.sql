-- One row per way in which the window reaches beyond what the extracts cover.
-- severity: warning
with unsynced as (
    select string_agg(nullif(project_key, ''), ', ' order by project_key) as projects
    from stg_coverage
    where covered_to is null
)

select
    'No finished sync reaches the present for ' || coalesce(unsynced.projects, 'any project')
    || ', so every period is incomplete. Sync without end_date, or choose a window_start anyway.' as message
from int_window as period
cross join unsynced
where period.covered_from is null

union all

select
    'The window is incomplete: the extracts cover it in full only from '
    || substring(cast(covered_from at time zone timezone as text), 1, 16) || '.' as message
from int_window
where window_start < covered_from

union all

select
    'The window is incomplete: the extracts cover it only up to '
    || substring(cast(coalesce(covered_to, synced_at) at time zone timezone as text), 1, 16) || '.' as message
from int_window
where window_end > coalesce(covered_to, synced_at)

union all

select
    'The window is empty: the extracts cover only the time from '
    || substring(cast(covered_from at time zone timezone as text), 1, 16) || ' to '
    || substring(cast(covered_to at time zone timezone as text), 1, 16) || '. Change window_start or window_end.'
    as message
from int_window
where window_end < window_start and covered_from is not null
