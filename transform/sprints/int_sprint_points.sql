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
        sprints.unit <> 'hours' or others.field_id is not null as is_in_unit
    from int_sprint_members as members
    inner join int_sprints as sprints on sprints.sprint_id = members.sprint_id
    left join int_other_estimates as others
        on others.issue_id = members.issue_id and others.field_id = sprints.estimate_field_id
),

-- Jira estimates by a custom field or a time. Saying so spares the reading of every other field's history.
estimates as (
    select issue_id, field, number, valid_from, valid_to
    from fct_field_values
    where field = 'story_points' or field like 'customfield%' or field like 'time%'
)

select
    members.sprint_id,
    members.issue_id,
    case when members.is_in_unit then estimates.number end as points,
    greatest(estimates.valid_from, members.started_at) as valid_from,
    case when estimates.valid_to <= members.ended_at then estimates.valid_to end as valid_to
from members
inner join estimates on estimates.issue_id = members.issue_id and estimates.field = members.field
where estimates.valid_from <= members.ended_at
    and (estimates.valid_to is null or estimates.valid_to > members.started_at)
