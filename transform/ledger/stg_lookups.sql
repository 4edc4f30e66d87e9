-- One row per row of a look-up stream that was ever stored: its latest extraction, and whether it still counts.
-- materialized: scratch
with latest as (
    select
        stream,
        id,
        replace(id, ',', ' ') as id_in_receipts,
        max(extraction_id) as extraction_id,
        regexp_replace(max(extraction_id), '-[0-9]+$', '') as run_id
    from stg_stored_lookups
    group by stream, id
),

own_runs as (
    select runs.run_id
    from stg_runs as runs
    inner join stg_last_sync as last_sync on last_sync.chain_id = runs.chain_id
),

-- Former names are wanted too, so those of `names` count for as long as the stream maps stay the same.
alike_runs as (
    select runs.run_id
    from stg_runs as runs
    inner join stg_last_sync as last_sync on runs.masking = coalesce(last_sync.masking, runs.masking)
),

whole_tables as (
    select receipts.stream, max(receipts.extraction_id) as extraction_id
    from src_receipts as receipts
    inner join own_runs on own_runs.run_id = receipts.run_id
    where receipts.is_whole_table
    group by receipts.stream
),

mentions as (
    select
        entries.stream,
        entries.id,
        bool_or(entries.extraction_id = whole_tables.extraction_id and not entries.is_withheld) as is_listed,
        bool_or(entries.extraction_id > whole_tables.extraction_id and own_runs.run_id is not null) as is_added,
        max(case when entries.is_withheld then entries.extraction_id end) as withheld_by
    from stg_receipt_entries as entries
    left join whole_tables on whole_tables.stream = entries.stream
    left join own_runs on own_runs.run_id = entries.run_id
    where entries.stream <> 'issues'
    group by entries.stream, entries.id
),

judged as (
    select
        latest.*,
        whole_tables.extraction_id is not null as has_whole_table,
        coalesce(mentions.is_listed, false) as is_listed,
        case
            when latest.stream = 'names' then latest.run_id in (select run_id from alike_runs)
            when whole_tables.extraction_id is null then latest.extraction_id > last_sync.chain_id
            else coalesce(mentions.is_added, false)
        end as is_later,
        latest.extraction_id > coalesce(mentions.withheld_by, '0')
        and (last_sync.streams is null or strpos(',' || last_sync.streams || ',', ',' || latest.stream || ',') > 0)
            as may_count
    from latest
    cross join stg_last_sync as last_sync
    left join whole_tables on whole_tables.stream = latest.stream
    left join mentions on mentions.stream = latest.stream and mentions.id = latest.id_in_receipts
)

-- A row counts if the table, as last written whole, has it, or if the same chain added it later.
select
    stream,
    id,
    id_in_receipts,
    extraction_id,
    run_id,
    has_whole_table,
    is_listed,
    may_count,
    may_count and (is_listed or is_later) as is_live
from judged
