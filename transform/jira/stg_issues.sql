-- One row per live issue, as it was stored: its best whole extraction.
-- Removing repeats is costly, so it is done only where there are any.
-- materialized: scratch view
select issues.*
from src_issues as issues
left join stg_passed_over_issues as passed_over
    on passed_over.id = issues.id
    and passed_over.extraction_id = issues.extraction_id
    and passed_over.masking = coalesce(issues.masking, '')
where passed_over.id is null and issues.id is not null and issues.extraction_id is not null
union all
select * from stg_repeated_issues
