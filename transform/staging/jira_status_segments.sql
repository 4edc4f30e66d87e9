-- One row per visit to a status, from the same extraction as the issue's row in jira_issues.
with repeated as (
    select distinct on (segments.issue_id, segments.segment_index)
        segments.issue_id,
        segments.issue_key,
        segments.segment_index,
        segments.status,
        segments.status_id,
        segments.entered_at,
        segments.exited_at,
        segments.extraction_id
    from src_status_segments as segments
    inner join stg_live_issues as live
        on live.issue_id = segments.issue_id and live.extraction_id = segments.extraction_id
    where live.is_repeated
)

select
    segments.issue_id,
    segments.issue_key,
    segments.segment_index,
    segments.status,
    segments.status_id,
    segments.entered_at,
    segments.exited_at,
    segments.extraction_id
from src_status_segments as segments
inner join stg_live_issues as live on live.issue_id = segments.issue_id and live.extraction_id = segments.extraction_id
where not live.is_repeated
union all
select * from repeated
