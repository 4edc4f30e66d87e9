-- One row per chain of runs and kind of thing that it wrote and that is not stored.
-- materialized: scratch
with runs as (
    select *, run_id = max(run_id) over (partition by chain_id) as is_last from stg_runs
),

-- A state is saved only once the rows before it are, so a run confirms the receipts of the one that it continues.
-- What a crashed run wrote beyond those may or may not be stored, and its successor has read it again.
claims as (
    select chain_id, mode, continues_run_id as run_id, continues_receipts as receipt_count
    from runs
    where continues_run_id is not null
    union all
    select chain_id, mode, run_id, receipt_count from runs where is_last and receipt_count is not null
),

confirmed as (
    select chain_id, run_id, max(receipt_count) as receipt_count, bool_or(mode = 'backfill') as is_backfill
    from claims
    group by chain_id, run_id
),

lost_runs as (
    select confirmed.chain_id, confirmed.is_backfill, 'runs' as stream, confirmed.run_id as id
    from confirmed
    left join runs on runs.run_id = confirmed.run_id
    left join src_receipts as receipts
        on receipts.run_id = confirmed.run_id and receipts.number < confirmed.receipt_count
    group by confirmed.chain_id, confirmed.is_backfill, confirmed.run_id, confirmed.receipt_count
    having count(runs.run_id) = 0 or count(distinct receipts.number) < confirmed.receipt_count
),

-- Most issues that a receipt names are stored as their best extraction. Only the rest need a closer look.
entries as materialized (
    select entries.*
    from stg_receipt_entries as entries
    left join stg_extractions as best
        on best.issue_id = entries.id
        and best.extraction_id = entries.extraction_id
        and best.updated_second = entries.updated_second
    where best.issue_id is null and not entries.is_withheld
),

promised as (
    select entries.*, confirmed.chain_id, confirmed.is_backfill, runs.started_at, refreshes.refresh_id
    from entries
    inner join confirmed on confirmed.run_id = entries.run_id and confirmed.receipt_count > entries.number
    inner join runs on runs.run_id = entries.run_id
    inner join stg_refreshes as refreshes on refreshes.run_id = entries.run_id
    inner join stg_last_sync as last_sync on runs.masking = coalesce(last_sync.masking, runs.masking)
),

-- Nothing is lost with a row that a better one has replaced, or whose issue has left the scope.
lost_issues as (
    select promised.chain_id, promised.is_backfill, promised.stream, promised.id
    from promised
    inner join stg_present_issues as present on present.issue_id = promised.id
    left join stg_extractions as best on best.issue_id = promised.id
    left join runs as best_run on best_run.run_id = best.run_id
    left join stg_live_issues as live on live.issue_id = promised.id
    where promised.stream = 'issues'
        and case
            when best.issue_id is null then true
            when best.refresh_id <> promised.refresh_id then best.refresh_id < promised.refresh_id
            when best.updated_second <> promised.updated_second then best.updated_second < promised.updated_second
            when best.extraction_id >= promised.extraction_id then false
            when best_run.chain_id = promised.chain_id then true
            -- Another chain's earlier copy of the same version does as well, unless the tables no longer show it.
            else promised.is_backfill and live.issue_id is null and not best.is_withheld
        end
),

-- A loader that replaces rows by key may have stored the row of a backfill that began earlier and ended later.
lost_lookups as (
    select promised.chain_id, promised.is_backfill, promised.stream, promised.id
    from promised
    inner join stg_last_sync as last_sync on last_sync.chain_id <= promised.chain_id -- No period rests on them.
    left join stg_lookups as latest on latest.stream = promised.stream and latest.id_in_receipts = promised.id
    left join runs as writers
        on writers.run_id = latest.run_id
        and writers.mode = 'backfill'
        and coalesce(writers.finished_at, writers.started_at + interval '1' day) > promised.started_at
    where promised.stream <> 'issues'
        and (latest.id is null or (latest.extraction_id < promised.extraction_id and writers.run_id is null))
),

lost_listing as (
    select last_sync.chain_id, false as is_backfill, 'listings' as stream, last_sync.listing_run_id as id
    from stg_last_sync as last_sync
    left join src_listings as pages on pages.run_id = last_sync.listing_run_id
    group by last_sync.chain_id, last_sync.listing_run_id, last_sync.listing_pages
    having count(distinct pages.page) < last_sync.listing_pages
),

-- With no run at all, nothing is left to confirm anything.
lost_beginning as (
    select '0' as chain_id, false as is_backfill, 'runs' as stream, run_id as id
    from src_receipts
    where (select count(*) from runs) = 0
),

lost as (
    select * from lost_runs
    union all select * from lost_issues
    union all select * from lost_lookups
    union all select * from lost_listing
    union all select * from lost_beginning
)

select
    lost.chain_id,
    lost.is_backfill,
    lost.chain_id >= last_sync.chain_id as is_since_refresh,
    lost.stream,
    count(distinct lost.id) as lost_count
from lost
cross join stg_last_sync as last_sync
group by lost.chain_id, lost.is_backfill, last_sync.chain_id, lost.stream
