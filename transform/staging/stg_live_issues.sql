-- One row per issue that is still in Jira and in scope, as far as the runs since its last extraction can tell.
-- materialized: scratch
with origins as (
    select distinct project_id, last_run_id
    from stg_extractions
),

-- A listing that may be a backfill's speaks only for its own projects and, if it has a filter, only for what was
-- extracted under that filter.
judges as (
    select origins.project_id, origins.last_run_id, max(listings.run_id) as listing_run_id
    from origins
    left join stg_runs as runs on runs.run_id = origins.last_run_id
    cross join stg_listings as listings
    where listings.run_id > origins.last_run_id and (
        listings.speaks_for_all or (
            (listings.jql is null or listings.jql = runs.jql)
            and (
                listings.project_ids is null
                or strpos(',' || listings.project_ids || ',', ',' || origins.project_id || ',') > 0
            )
        )
    )
    group by origins.project_id, origins.last_run_id
),

listed as (
    select pages.run_id, unnest(string_split(pages.issue_ids, ',')) as issue_id
    from src_listings as pages
    inner join stg_listings as listings on listings.run_id = pages.run_id
),

unlisted as (
    select extractions.issue_id
    from stg_extractions as extractions
    inner join judges
        on coalesce(judges.project_id, '') = coalesce(extractions.project_id, '')
        and judges.last_run_id = extractions.last_run_id
    left join listed on listed.run_id = judges.listing_run_id and listed.issue_id = extractions.issue_id
    where listed.issue_id is null
),

-- Moving start_date later narrows the scope to what a first run would now take.
too_old as (
    select extractions.issue_id
    from stg_extractions as extractions
    inner join (select run_id, dropped_before from stg_runs where dropped_before is not null) as runs
        on runs.run_id > extractions.last_run_id and runs.dropped_before > extractions.updated
    where extractions.status_category = 'done'
)

select extractions.issue_id, extractions.extraction_id
from stg_extractions as extractions
left join (select issue_id from unlisted union select issue_id from too_old) as gone
    on gone.issue_id = extractions.issue_id
where gone.issue_id is null
