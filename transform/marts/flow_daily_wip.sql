-- One row per day of the window, project, team and issue type: issues started and still open at the day's end.
select
    calendar.day,
    kinds.project_key,
    kinds.team,
    kinds.issue_type,
    cast(sum(coalesce(changes.wip_change, 0)) over so_far as bigint) as wip,
    cast(sum(coalesce(changes.parked_change, 0)) over so_far as bigint) as parked
from int_calendar as calendar
inner join int_window as period on calendar.day between period.first_day and period.last_day
cross join (select distinct project_key, team, issue_type from int_counted_issues) as kinds
left join flow_wip_changes as changes
    on changes.day = calendar.day
    and changes.project_key = kinds.project_key
    and changes.team = kinds.team
    and changes.issue_type = kinds.issue_type
window so_far as (partition by kinds.project_key, kinds.team, kinds.issue_type order by calendar.day)
