-- One row that splits the cohort by resolution, so that discarded work in it shows.
-- severity: note
with counted as (
    select coalesce(resolution, 'none') as resolution, count(*) as issues
    from int_counted_issues
    where is_in_cohort
    group by coalesce(resolution, 'none')
)

select
    'By resolution: '
    || string_agg(resolution || ' (' || cast(issues as text) || ')', ', ' order by issues desc, resolution)
    || '.' as message
from counted
having count(*) > 0
