-- One row if some issues were worked on before they entered Started, with the statuses of the first ten projects.
-- severity: note
with ranked as (
    select *, row_number() over (order by missed desc, project_key) as place from int_started_coverage
)

select
    'Worked on before Started: '
    || string_agg(case when place <= 10 then project_key || ' in ' || statuses end, '; ' order by place)
    || case when count(*) > 10 then '; and ' || cast(count(*) - 10 as text) || ' more' else '' end
    || '.' as message
from ranked
having count(*) > 0
