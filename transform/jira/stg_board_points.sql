-- One row per live issue whose board takes story points from another field than its project's kind suggests.
-- That is the board of its latest sprint or, if it has had none, the boards of its project where they agree.
with ranked as (
    select
        items.sprint_ids,
        boards.field_id,
        row_number() over (
            partition by items.sprint_ids order by sprints.started_at desc nulls first, sprints.id desc
        ) as recency
    from stg_sprint_lists as items
    inner join jira_sprints as sprints on sprints.id = items.sprint_id
    inner join stg_board_estimates as boards on boards.board_id = sprints.board_id
    where items.is_current and boards.unit = 'points'
),

own_fields as (
    select
        issues.id as issue_id,
        issues.project_id,
        issues.estimates,
        issues.story_points_field_id as stored_field_id,
        issues.story_points as stored_points,
        ranked.field_id
    from stg_issues as issues
    left join ranked on ranked.sprint_ids = issues.sprint_ids and ranked.recency = 1
),

project_fields as (
    select project_id, max(field_id) as field_id
    from own_fields
    group by project_id
    having min(field_id) = max(field_id)
)

select issues.issue_id, amounts.field_id, amounts.amount as story_points, issues.stored_field_id, issues.stored_points
from own_fields as issues
left join project_fields on project_fields.project_id = issues.project_id
inner join stg_estimates as amounts
    on amounts.estimates = issues.estimates and amounts.field_id = coalesce(issues.field_id, project_fields.field_id)
where coalesce(issues.field_id, project_fields.field_id) <> coalesce(issues.stored_field_id, '')
