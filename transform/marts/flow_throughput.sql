-- One row per week, project and issue type, empty weeks too.
select
    weeks.week_start,
    kinds.project_key,
    kinds.issue_type,
    cast(coalesce(sum(done.resolved), 0) as bigint) as resolved,
    weeks.is_partial
from flow_weeks as weeks
cross join (select distinct project_key, issue_type from int_counted_issues) as kinds
left join flow_team_throughput as done
    on done.week_start = weeks.week_start
    and done.project_key = kinds.project_key
    and done.issue_type = kinds.issue_type
group by weeks.week_start, kinds.project_key, kinds.issue_type, weeks.is_partial
