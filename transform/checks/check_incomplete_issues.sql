-- One row per issue that is stored, but never with all of its segments, and so is in no table.
select distinct issues.id as issue_id
from src_issues as issues
left join stg_extractions as extractions on extractions.issue_id = issues.id
where extractions.issue_id is null
