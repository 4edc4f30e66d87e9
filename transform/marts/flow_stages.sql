-- One row per status name, in workflow order: by category, then by how early issues first reach it.
with first_visits as (
    select issue_id, status, max(category) as category, min(segment_index) as segment_index
    from int_visits
    group by issue_id, status
),

placed as (
    select status, max(category) as category, avg(cast(segment_index as double)) as mean_index
    from first_visits
    group by status
    union all
    -- A status that an issue is in, though no history leads there.
    select distinct current_name, category, cast(null as double) from int_statuses where is_in_use
),

stages as (
    select status, max(category) as category, max(mean_index) as mean_index
    from placed
    group by status
)

select
    status,
    category,
    row_number() over (
        order by
            case
                when category = 'new' then 1
                when category = 'done' then 3
                when category = 'indeterminate' or mean_index >= 1 then 2
                else 1
            end,
            mean_index nulls last,
            status
    ) as stage_order
from stages
