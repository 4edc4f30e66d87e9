-- One row per project of the page and status that the page's issues have visited, in that project's order.
select page, project, status, category, is_backlog, cast(stage_order as int) as place
from flow_project_stages as stages
inner join (select distinct page, project from report_teams) as used on used.project = stages.project_key
inner join report_statuses using (page, status)
order by page, project, place
