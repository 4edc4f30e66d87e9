-- One row per status name, in one order for the whole site: by its mean place in the projects that have it.
with places as (
    select
        status,
        category,
        phase,
        floor(cast(1000 * stage_order as double) / count(*) over (partition by project_key)) as place
    from int_stages
    union all
    select distinct
        current_name as status,
        category,
        case category when 'done' then 3 when 'indeterminate' then 2 else 1 end as phase,
        cast(null as double) as place
    from int_statuses
    where is_in_use
)

select
    status,
    max(category) as category,
    row_number() over (order by max(phase), avg(place) nulls last, status) as stage_order
from places
group by status
