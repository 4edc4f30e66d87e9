-- One row if some issues are stored, but never with all of their segments, and so are in no table.
-- severity: warning
select
    cast(count(distinct issues.id) as text)
    || ' issues are left out because their timelines are not stored whole. Sync again.' as message
from src_issues as issues
left join stg_extractions as extractions on extractions.issue_id = issues.id
where extractions.issue_id is null
having count(*) > 0
