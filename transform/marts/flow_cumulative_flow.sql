-- One row per day of the window, project, team, issue type and status: the issues in it at the day's end.
-- `dropped` is the part of a done status that is not finished work.
with changes as (
    select * from flow_stage_changes
)

select
    calendar.day,
    kinds.project_key,
    kinds.team,
    kinds.issue_type,
    kinds.status,
    stages.stage_order,
    cast(sum(coalesce(changes.issue_change, 0)) over (
        partition by kinds.project_key, kinds.team, kinds.issue_type, kinds.status order by calendar.day
    ) as bigint) as issues,
    cast(sum(coalesce(changes.dropped_change, 0)) over (
        partition by kinds.project_key, kinds.team, kinds.issue_type, kinds.status order by calendar.day
    ) as bigint) as dropped
from int_calendar as calendar
inner join int_window as period on calendar.day between period.first_day and period.last_day
cross join (select distinct project_key, team, issue_type, status from changes) as kinds
inner join int_stages as stages on stages.project_key = kinds.project_key and stages.status = kinds.status
left join changes
    on changes.day = calendar.day
    and changes.project_key = kinds.project_key
    and changes.team = kinds.team
    and changes.issue_type = kinds.issue_type
    and changes.status = kinds.status
