-- One row per live issue: its best whole extraction.
-- Removing repeats is costly, so it is done only where there are any.
select issues.*
from src_issues as issues
where exists (
    select 1
    from stg_live_issues as live
    where live.issue_id = issues.id
        and live.extraction_id = issues.extraction_id
        and live.masking = coalesce(issues.masking, '')
        and not live.is_repeated
)
union all
select * from stg_repeated_issues
