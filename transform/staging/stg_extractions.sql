-- One row per issue ever stored: its latest whole extraction.
-- materialized: scratch
with stored as (
    select issue_id, extraction_id, count(distinct segment_index) as segment_count
    from src_status_segments
    group by issue_id, extraction_id
),

-- A crash can store an issue without all of its segments. Such an extraction does not count.
ranked as (
    select
        issues.id as issue_id,
        issues.extraction_id,
        issues.project_id,
        issues.updated,
        issues.status_category,
        max(issues.run_id) over (partition by issues.id) as last_run_id,
        -- By `updated` first, so that a slow backfill cannot roll a newer version back.
        row_number() over (partition by issues.id order by issues.updated desc, issues.extraction_id desc) as recency
    from src_issues as issues
    inner join stored
        on stored.issue_id = issues.id
        and stored.extraction_id = issues.extraction_id
        and stored.segment_count = issues.segment_count
)

select issue_id, extraction_id, project_id, updated, status_category, last_run_id
from ranked
where recency = 1
