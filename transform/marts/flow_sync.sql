-- One row: the last sync, the window in force, and how far back the extracts are whole.
select
    synced_at,
    window_start,
    window_end,
    covered_from,
    timezone,
    (select max(site) from stg_runs) as site
from int_window
