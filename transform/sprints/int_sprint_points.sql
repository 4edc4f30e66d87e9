-- One row per started sprint, issue of it and stretch of the sprint in which that issue had one estimate, or none.
-- The estimate is the field of the sprint's board, or else story points, which never stand in for hours.
-- materialized: scratch
with members as (
    select
        members.sprint_id,
        members.issue_id,
        members.started_at,
        members.ended_at,
        coalesce(others.field_id, 'story_points') as field,
        case when others.field_id is null then issues.story_points else others.amount end as estimate_now,
        sprints.unit <> 'hours' or others.field_id is not null as is_in_unit,
        issues.created
    from int_sprint_members as members
    inner join jira_issues as issues on issues.id = members.issue_id
    inner join int_sprints as sprints on sprints.sprint_id = members.sprint_id
    left join int_other_estimates as others
        on others.issue_id = members.issue_id and others.field_id = sprints.estimate_field_id
),

stretches as (
    select
        members.*,
        case when logged.issue_id is null then members.estimate_now else logged.number end as estimate,
        greatest(coalesce(logged.valid_from, members.created), members.started_at) as valid_from,
        logged.valid_to
    from members
    left join int_logged_values as logged
        on logged.issue_id = members.issue_id and logged.field = members.field and logged.is_estimate
)

select
    sprint_id,
    issue_id,
    case when is_in_unit then estimate end as points,
    valid_from,
    case when valid_to <= ended_at then valid_to end as valid_to
from stretches
where valid_from <= ended_at and (valid_to is null or valid_to > valid_from)
