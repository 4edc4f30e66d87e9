-- One row per route and status on it.
-- materialized: scratch
with steps as (
    select route_id, project_key, started_index, issues, unnest(route) as step
    from int_routes
),

stages as (
    select distinct stage_id, current_name as status, category from int_statuses
)

select
    steps.route_id,
    steps.project_key,
    steps.started_index,
    steps.issues,
    stages.status,
    stages.category,
    cast(floor(min(steps.step) / 1000000) as bigint) as segment_index
from steps
inner join stages on stages.stage_id = steps.step % 1000000
group by steps.route_id, steps.project_key, steps.started_index, steps.issues, stages.status, stages.category
