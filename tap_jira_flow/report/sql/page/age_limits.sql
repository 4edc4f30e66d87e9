-- The age at which work is overdue, for each project and team on the page. Others' issues are not counted aloud.
select
    project_key as project,
    team,
    basis,
    business_days as days,
    case when getvariable('is_whole_site') then cast(timed_issues as double) end as count
from int_age_limits
where basis is not null and (project_key, team) in (select (project, team) from page_issues)
order by project, team
