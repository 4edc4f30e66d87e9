-- One row if it is doubtful when some issues finished, or if some are done but in no figure.
-- severity: note
with counted as (
    select project_key, count(*) as issues
    from flow_data_quality
    where finding in ('open_again', 'done_without_resolution_date', 'resolved_before_start', 'resolved_long_after_done')
    group by project_key
)

select
    'Issues with a doubtful finish: ' || cast(sum(issues) as text) || ', in '
    || string_agg(project_key || ' (' || cast(issues as text) || ')', ', ' order by issues desc, project_key)
    || '. See flow_data_quality.' as message
from counted
having count(*) > 0
