-- One row per stored row of an issue that is not live, or that is stored more than once. Compaction leaves few.
-- materialized: scratch
select issues.id, issues.extraction_id, coalesce(issues.masking, '') as masking
from src_issues as issues
left join stg_live_issues as live
    on live.issue_id = issues.id
    and live.extraction_id = issues.extraction_id
    and live.masking = coalesce(issues.masking, '')
    and not live.is_repeated
where live.issue_id is null
