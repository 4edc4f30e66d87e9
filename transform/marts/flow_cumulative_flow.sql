-- One row per day of the window, project, team, issue type and stage: issues whose furthest stage it is at day's end.
with changes as (
    select * from flow_stage_changes
)

select
    calendar.day,
    kinds.project_key,
    kinds.team,
    kinds.issue_type,
    stages.status,
    kinds.stage_order,
    cast(sum(coalesce(changes.issue_change, 0)) over (
        partition by kinds.project_key, kinds.team, kinds.issue_type, kinds.stage_order order by calendar.day
    ) as bigint) as issues
from int_calendar as calendar
inner join int_window as period on calendar.day between period.first_day and period.last_day
cross join (select distinct project_key, team, issue_type, stage_order from changes) as kinds
inner join flow_stages as stages on stages.stage_order = kinds.stage_order
left join changes
    on changes.day = calendar.day
    and changes.project_key = kinds.project_key
    and changes.team = kinds.team
    and changes.issue_type = kinds.issue_type
    and changes.stage_order = kinds.stage_order
