-- One row per listing of live ids that is in force: finished, stored whole, and not superseded.
with stored as (
    select run_id, count(distinct page) as pages
    from src_listings
    group by run_id
),

-- A first run may be a backfill of part of the scope, unless no sync has ever finished before it.
whole as (
    select
        runs.run_id,
        runs.project_ids,
        runs.jql,
        runs.is_established or runs.run_id = min(runs.run_id) over () as speaks_for_all
    from stg_runs as runs
    inner join stored on stored.run_id = runs.run_id and stored.pages = runs.listing_pages
    where runs.is_finished
)

select max(run_id) as run_id, project_ids, jql, speaks_for_all
from whole
where run_id >= (select max(run_id) from whole where speaks_for_all)
group by project_ids, jql, speaks_for_all
