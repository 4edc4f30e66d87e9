-- One row per entry of a receipt, and when it is needed, as in stg_row_needs. An entry goes with its row, unless it
-- has something left to say.
-- materialized: scratch
with runs as materialized (
    select
        runs.run_id,
        runs.chain_id,
        runs.mode,
        (runs.project_ids, runs.jql) is not distinct from (last_sync.project_ids, last_sync.jql) as has_last_scope
    from stg_runs as runs
    cross join stg_last_sync as last_sync
),

entries as (
    select
        entries.*,
        runs.chain_id,
        runs.has_last_scope,
        runs.mode <> 'backfill' and rank() over (
            partition by entries.stream, entries.id, runs.chain_id order by entries.extraction_id desc
        ) = 1 as is_last_word
    from stg_receipt_entries as entries
    inner join runs on runs.run_id = entries.run_id
    where not entries.is_withheld
),

reconciliations as (
    select chain_id, max(reconciled_run_id) as run_id
    from stg_runs
    where mode = 'sync' and is_finished and listing_pages is not null
    group by chain_id
),

last_whole_tables as (
    select max(receipts.extraction_id) as extraction_id
    from src_receipts as receipts
    inner join runs on runs.run_id = receipts.run_id
    where receipts.is_whole_table and runs.mode <> 'backfill'
    group by receipts.stream, runs.chain_id
),

-- The issues and look-up rows that an erasure deletes, and whose loss the chain check would see. The entries of
-- issues that have left the scope stay, so that one that returns and is not read again is missed.
erased as (
    select needs.stream, needs.id
    from stg_row_needs as needs
    inner join stg_extractions as best on best.issue_id = needs.id and best.extraction_id = needs.extraction_id
    where needs.stream = 'issues' and needs.need = 'later' and needs.id in (select issue_id from stg_present_issues)
    union
    select stream, replace(id, ',', ' ') from stg_row_needs where stream <> 'issues' and need = 'later'
),

judged as (
    select
        entries.*,
        replaced.id is not null or entries.extraction_id < latest.extraction_id as is_replaced,
        -- A sync's last word on a row is how a lost file shows once a backfill has replaced every row. Until its own
        -- chain lists an issue, it is also all that keeps the issue in that chain's scope.
        entries.is_last_word and (
            entries.stream <> 'issues'
            or entries.chain_id = last_sync.chain_id
            or entries.run_id > reconciliations.run_id
        )
        or entries.extraction_id in (select extraction_id from last_whole_tables) as is_telling,
        -- An earlier state with another scope must miss its look-up rows if it syncs again.
        erased.id is not null and (
            entries.stream = 'issues'
            or entries.chain_id >= last_sync.chain_id
            or entries.has_last_scope
        ) as is_erased
    from entries
    cross join stg_last_sync as last_sync
    left join reconciliations on reconciliations.chain_id = entries.chain_id
    left join stg_row_needs as replaced
        on replaced.id = entries.id and replaced.extraction_id = entries.extraction_id and replaced.need = 'never'
    left join stg_lookups as latest on latest.stream = entries.stream and latest.id_in_receipts = entries.id
    left join erased on erased.stream = entries.stream and erased.id = entries.id
)

select distinct
    extraction_id,
    id,
    case
        when is_replaced and is_telling is not true then 'never'
        -- A chain that lacks rows must go on showing it.
        when is_erased and chain_id not in (select chain_id from stg_losses) then 'later'
        else 'now'
    end as need
from judged
