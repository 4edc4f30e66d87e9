-- One row per run. A run writes one row as it starts and another if it finishes.
select
    run_id,
    max(site) as site,
    max(project_ids) as project_ids,
    max(jql) as jql,
    max(started_at) as started_at,
    max(dropped_before) as dropped_before,
    bool_or(is_finished) as is_finished,
    bool_or(is_established) as is_established,
    max(listing_pages) as listing_pages
from src_runs
group by run_id
