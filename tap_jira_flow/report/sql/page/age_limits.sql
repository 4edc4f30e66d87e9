-- The age at which work is overdue, for each project and team on the page. Others' issues are not counted aloud.
select distinct
    teams.page,
    teams.project,
    teams.team,
    limits.basis,
    limits.business_days as days,
    case when is_whole_site() then cast(limits.timed_issues as double) end as count
from int_age_limits as limits
inner join report_teams as teams on teams.project = limits.project_key and teams.team = limits.team
where limits.basis is not null
order by 1, 2, 3
