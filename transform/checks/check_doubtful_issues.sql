-- One row if it is doubtful when some issues finished, or if some are done but in no figure.
-- severity: note
with counted as (
    select
        count(*) as issues,
        project_key || ' (' || cast(count(*) as text) || ')' as label,
        row_number() over (order by count(*) desc, project_key) as place
    from flow_data_quality
    where finding in ('open_again', 'done_without_resolution_date', 'resolved_before_start', 'resolved_long_after_done')
    group by project_key
)

select
    'Issues with a doubtful finish: ' || cast(sum(issues) as text) || ', in '
    || string_agg(case when place <= 10 then label end, ', ' order by place)
    || case when count(*) > 10 then ' and ' || cast(count(*) - 10 as text) || ' more' else '' end
    || '. See flow_data_quality.' as message
from counted
having count(*) > 0
