-- One row per project and status, in that project's order.
select project_key as project, status, category, is_backlog, cast(stage_order as int) as place
from flow_project_stages
