-- One row per live issue: its best whole extraction. A replay can store the same extraction again,
-- with columns that an earlier release did not fill.
select distinct on (issues.id) issues.*
from src_issues as issues
inner join stg_live_issues as live
    on live.issue_id = issues.id
    and live.extraction_id = issues.extraction_id
    and live.masking = coalesce(issues.masking, '')
order by issues.id, issues.issue_level nulls last
