-- The targets that time the page's issues. It names only the statuses that those issues have been in.
with pausing as (
    select target_id, string_agg(distinct current_name, ', ' order by current_name) as paused_in
    from int_target_statuses
    where current_name in (select cast(status as text) from page_statuses)
    group by target_id
)

select target_id as id, target as name, clock, within_days, within_minutes, paused_in
from param_targets
left join pausing using (target_id)
where target_id in (select target from page_target_clocks)
order by target_id
