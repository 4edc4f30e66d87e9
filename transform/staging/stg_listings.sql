-- One row per listing of live ids that is in force: finished, stored whole, and not superseded.
with stored as (
    select run_id, count(distinct page) as pages
    from src_listings
    group by run_id
),

whole as (
    select runs.run_id, runs.project_ids, runs.jql, runs.is_established
    from stg_runs as runs
    inner join stored on stored.run_id = runs.run_id and stored.pages = runs.listing_pages
    where runs.is_finished
)

select max(run_id) as run_id, project_ids, jql, is_established
from whole
where run_id >= (select coalesce(max(run_id), '') from whole where is_established)
group by project_ids, jql, is_established
