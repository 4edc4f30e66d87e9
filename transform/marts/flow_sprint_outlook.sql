-- One row per open sprint: how much of what is left in it will be done by its planned end.
with done as (
    select sprint_id, count(*) as issues
    from fct_sprint_issues
    where outcome in ('completed', 'completed_outside')
    group by sprint_id
)

select
    sprints.sprint_id,
    sprints.name as sprint,
    cast(sprints.planned_end_at at time zone period.timezone as date) as end_day,
    coalesce(done.issues, 0) as done,
    coalesce(outlooks.remaining, 0) as remaining,
    case when outlooks.scope_id is null then 1 else outlooks.chance_by_due_day end as chance_by_end_day,
    case when outlooks.scope_id is null then 0 else outlooks.expected_by_due_day end as expected_by_end_day
from int_sprints as sprints
cross join int_window as period
left join done on done.sprint_id = sprints.sprint_id
left join int_outlook_by_dates as outlooks on outlooks.kind = 'sprint' and outlooks.scope_id = sprints.sprint_id
where sprints.state = 'active'
