-- One row per project and status that its issues have been in, in the project's own order.
with sightings as (
    select project_key, status, category, segment_index, issues from int_first_visits
    union all
    select project_key, status, status_category as category, visits as segment_index, 1 as issues
    from fct_issues
    where left_out_by is null and has_unlogged_move
),

statuses as (
    select
        project_key,
        status,
        max(category) as category,
        cast(sum(segment_index * issues) as double) / sum(issues) as mean_index
    from sightings
    group by project_key, status
),

placed as (
    select
        statuses.project_key,
        statuses.status,
        statuses.category,
        statuses.mean_index,
        count(earlier.status) as statuses_before,
        case
            when statuses.category = 'done' then 3
            when statuses.category = 'indeterminate' or bool_or(earlier.category = 'indeterminate') then 2
            when statuses.category = 'new' and count(backlog.status) = 0 then 2 -- It comes after the start.
            else 1
        end as phase
    from statuses
    left join int_backlog_statuses as backlog
        on backlog.project_key = statuses.project_key and backlog.status = statuses.status
    left join int_status_order as pairs on pairs.project_key = statuses.project_key and pairs.later = statuses.status
    left join statuses as earlier on earlier.project_key = pairs.project_key and earlier.status = pairs.earlier
    group by statuses.project_key, statuses.status, statuses.category, statuses.mean_index
)

select
    project_key,
    status,
    category,
    phase,
    row_number() over (partition by project_key order by phase, statuses_before, mean_index, status) as stage_order
from placed
