-- The targets that time the page's issues. It names only the statuses that those issues have been in.
with used as (
    select distinct numbers.page, times.target_id
    from int_target_times as times
    inner join report_numbering as numbers using (issue_id)
    where times.began_at is not null
),

pausing as (
    select visited.page, target_id, string_agg(distinct current_name, ', ' order by current_name) as paused_in
    from int_target_statuses
    inner join report_statuses as visited on visited.status = current_name
    group by all
)

select page, target_id as id, target as name, clock, within_days, within_minutes, paused_in
from param_targets
inner join used using (target_id)
left join pausing using (page, target_id)
order by page, target_id
