-- One row per live issue: its best whole extraction, under today's keys and names.
with renamed as (
    select * from stg_names where name <> current_name
),

categories as (
    select status_id, category
    from stg_statuses
    where is_listed and not exists (select 1 from stg_last_sync where masking <> '')
)

select issues.* replace (
    coalesce(keys.issue_key, issues.key) as key,
    coalesce(projects.current_name, issues.project_key) as project_key,
    coalesce(types.current_name, issues.issue_type) as issue_type,
    coalesce(priorities.current_name, issues.priority) as priority,
    coalesce(resolutions.current_name, issues.resolution) as resolution,
    coalesce(statuses.current_name, issues.status) as status,
    coalesce(teams.current_name, issues.team) as team,
    coalesce(people.current_name, issues.assignee) as assignee,
    coalesce(categories.category, issues.status_category) as status_category,
    coalesce(versions.current_names, issues.fix_versions) as fix_versions,
    coalesce(components.current_names, issues.components) as components,
    case when points.issue_id is null then issues.story_points else points.story_points end as story_points,
    coalesce(points.field_id, issues.story_points_field_id) as story_points_field_id,
    case when issues.sprint is not null then coalesce(sprints.name, issues.sprint) end as sprint,
    case when issues.parent_key is not null then parents.key end as parent_key,
    case when issues.parent_summary is not null then parents.summary end as parent_summary
)
from stg_issues as issues
left join stg_keys as keys on keys.issue_id = issues.id
left join renamed as projects
    on projects.kind = 'project'
    and projects.named_id = coalesce(issues.project_id, '')
    and projects.name = issues.project_key
left join renamed as types
    on types.kind = 'issue_type'
    and types.named_id = coalesce(issues.issue_type_id, '')
    and types.name = issues.issue_type
left join renamed as priorities
    on priorities.kind = 'priority'
    and priorities.named_id = coalesce(issues.priority_id, '')
    and priorities.name = issues.priority
left join renamed as resolutions
    on resolutions.kind = 'resolution'
    and resolutions.named_id = coalesce(issues.resolution_id, '')
    and resolutions.name = issues.resolution
left join renamed as statuses
    on statuses.kind = 'status'
    and statuses.named_id = coalesce(issues.status_id, '')
    and statuses.name = issues.status
left join renamed as teams
    on teams.kind = 'team'
    and teams.named_id = coalesce(issues.team_id, '')
    and teams.name = issues.team
left join renamed as people
    on people.kind = 'person'
    and people.named_id = coalesce(issues.assignee_id, '')
    and people.name = issues.assignee
left join categories on categories.status_id = issues.status_id
left join stg_renamed_lists as versions
    on versions.kind = 'version'
    and versions.ids = coalesce(issues.fix_version_ids, '')
    and versions.names = issues.fix_versions
left join stg_renamed_lists as components
    on components.kind = 'component'
    and components.ids = coalesce(issues.component_ids, '')
    and components.names = issues.components
left join stg_board_points as points on points.issue_id = issues.id
left join stg_latest_sprints as sprints on sprints.sprint_ids = issues.sprint_ids
left join stg_parents as parents on parents.reference = coalesce(issues.parent_id, issues.parent_key)
