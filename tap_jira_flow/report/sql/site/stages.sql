-- One row per status in the site's order, with a null project, and one per project and status in that project's order.
select null as project, status, category, cast(stage_order as int) as place from flow_stages
union all
select project_key, status, category, cast(stage_order as int) from flow_project_stages
