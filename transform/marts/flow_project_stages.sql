-- One row per project and status name, in the order that the project's own transitions give.
-- Where a project's teams have settings of their own, a status is backlog if it parks any team's work.
with unnamed as (
    select distinct projects.project_key, statuses.current_name as status
    from (select distinct project_key, override from int_counted_issues) as projects
    inner join int_statuses as statuses on statuses.override = projects.override
    where statuses.category = 'new' and not statuses.is_named
)

select
    stages.project_key,
    stages.status,
    stages.category,
    stages.stage_order,
    backlog.status is not null and unnamed.status is not null as is_backlog
from int_stages as stages
left join int_backlog_statuses as backlog on backlog.project_key = stages.project_key and backlog.status = stages.status
left join unnamed on unnamed.project_key = stages.project_key and unnamed.status = stages.status
