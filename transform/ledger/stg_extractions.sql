-- One row per issue ever stored: the best of its whole extractions, or the word that a stream map filters it out.
-- materialized: scratch
with counted_parts as (
    select issue_id, extraction_id, count(*) as copies, count(distinct segment_index) as stored
    from src_status_segments
    where segment_index >= 60
    group by issue_id, extraction_id
    union all
    select issue_id, extraction_id, count(*) as copies, count(distinct change_index) as stored
    from src_field_changes
    where change_index >= 60
    group by issue_id, extraction_id
    union all
    select issue_id, extraction_id, count(*) as copies, count(distinct link_id || direction) as stored
    from src_issue_links
    group by issue_id, extraction_id
    union all
    select issue_id, extraction_id, count(*) as copies, count(distinct id) as stored
    from src_comments
    group by issue_id, extraction_id
    union all
    select issue_id, extraction_id, count(*) as copies, count(distinct id) as stored
    from src_worklogs
    group by issue_id, extraction_id
),

-- The first 60 segments and changes each set one bit. That counts them at a fifth of the cost of `count(distinct)`.
parts as (
    select issue_id, extraction_id, copies, stored, 0 as segment_bit, 0 as change_bit
    from counted_parts
    union all
    select issue_id, extraction_id, 1, 0, cast(1 as bigint) << cast(segment_index as int), 0
    from src_status_segments
    where segment_index < 60
    union all
    select issue_id, extraction_id, 1, 0, 0, cast(1 as bigint) << cast(change_index as int)
    from src_field_changes
    where change_index < 60
),

stored as (
    select
        issue_id,
        extraction_id,
        sum(stored) + bit_count(bit_or(segment_bit)) + bit_count(bit_or(change_bit)) as part_count,
        sum(copies) as copies
    from parts
    group by issue_id, extraction_id
),

-- A crash can store an issue without all of its parts. Such an extraction does not count.
candidates as (
    select
        issues.id as issue_id,
        issues.extraction_id,
        issues.run_id,
        coalesce(issues.masking, '') as masking,
        cast(floor(epoch_ms(issues.updated) / 1000.0) as bigint) as updated_second,
        -- A key that a stream map has rewritten may be the same for all.
        case when starts_with(issues.key, issues.project_key || '-') then issues.key end as issue_key,
        case when issues.status_category = 'done' then issues.updated end as done_updated,
        false as is_withheld,
        issues.issue_level is not null as has_level,
        stored.copies > stored.part_count as has_repeated_parts
    from src_issues as issues
    inner join stored on stored.issue_id = issues.id and stored.extraction_id = issues.extraction_id
    where stored.part_count >= issues.segment_count
        + coalesce(issues.field_change_count, 0)
        + coalesce(issues.link_count, 0)
        + coalesce(issues.comment_count, 0)
        + coalesce(issues.worklog_count, 0)
    union all
    select
        entries.id, entries.extraction_id, entries.run_id, runs.masking, entries.updated_second,
        null, null, true, false, false
    from stg_receipt_entries as entries
    inner join stg_runs as runs on runs.run_id = entries.run_id
    where entries.stream = 'issues' and entries.is_withheld
),

-- `masking` is a digest of the stream maps: rows stored under other maps than the last sync's do not count.
placed as (
    select
        candidates.*,
        candidates.run_id >= last_sync.chain_id as is_since_refresh,
        case
            when candidates.run_id >= last_sync.chain_id then last_sync.chain_id
            else coalesce(refreshes.refresh_id, '0')
        end as refresh_id
    from candidates
    cross join stg_last_sync as last_sync
    left join stg_refreshes as refreshes on refreshes.run_id = candidates.run_id
    where candidates.masking = coalesce(last_sync.masking, candidates.masking)
),

-- Each full refresh outranks all before it. Then `updated` decides, so that a slow backfill rolls nothing back.
ranked as (
    select
        *,
        row_number() over best_first as place,
        -- A replay, or a compaction that is under way, stores the same extraction again.
        has_repeated_parts or coalesce(lead(extraction_id) over best_first = extraction_id, false) as is_repeated
    from placed
    window best_first as (
        partition by issue_id
        order by refresh_id desc, updated_second desc, extraction_id desc, is_withheld desc, has_level desc
    )
)

select
    issue_id, issue_key, extraction_id, run_id, refresh_id, is_since_refresh, masking,
    updated_second, done_updated, is_withheld, has_level, is_repeated
from ranked
where place = 1
