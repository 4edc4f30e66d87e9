-- One row if the newest issues come from a run that `runs` lacks, and so are newer than the last sync seems to be.
-- severity: warning
select
    cast(count(*) as text) || ' issues come from a run that has no row in runs, so the time of the last sync and the'
    || ' deleted issues may be out of date. If no load is under way, select that stream and sync again.' as message
from jira_issues
where run_id > (select max(run_id) from stg_runs)
having count(*) > 0
