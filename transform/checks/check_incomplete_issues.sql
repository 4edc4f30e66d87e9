-- One row if some issues are stored, but never with all of their parts, and so are in no table.
-- severity: warning
select
    cast(count(distinct issues.id) as text)
    || ' issues are left out because their timelines are not stored whole. Sync again.' as message
from src_issues as issues
cross join stg_last_sync as last_sync
left join stg_extractions as extractions on extractions.issue_id = issues.id
where extractions.issue_id is null
    and issues.run_id >= coalesce(last_sync.reconciled_run_id, '0')
    and coalesce(issues.masking, '') = coalesce(last_sync.masking, issues.masking, '')
having count(*) > 0
