-- One row per started sprint, issue of it and stretch of the sprint in which that issue had one estimate, or none.
-- The estimate is the field of the sprint's board, or else story points, which never stand in for hours.
-- The stretches are those of fct_field_values, which would first work out every field of every issue.
-- materialized: scratch
with members as (
    select
        members.sprint_id,
        members.issue_id,
        members.started_at,
        members.ended_at,
        issues.created,
        greatest(issues.updated, issues.created) as updated,
        coalesce(others.field_id, 'story_points') as field,
        case when others.field_id is null then issues.story_points else others.amount end as estimate_now,
        sprints.unit <> 'hours' or others.field_id is not null as is_in_unit
    from int_sprint_members as members
    inner join jira_issues as issues on issues.id = members.issue_id
    inner join int_sprints as sprints on sprints.sprint_id = members.sprint_id
    left join int_other_estimates as others
        on others.issue_id = members.issue_id and others.field_id = sprints.estimate_field_id
),

changes as (
    select
        members.*,
        changes.from_number,
        changes.to_number,
        greatest(coalesce(changes.changed_at, members.updated), members.created) as made_at,
        lag(changes.change_index) over history is null as is_first,
        lead(greatest(coalesce(changes.changed_at, members.updated), members.created)) over history as next_made_at,
        case
            when changes.to_number = members.estimate_now then null
            when coalesce(changes.to_number, members.estimate_now) is not null then members.updated
        end as overtaken_at
    from members
    inner join int_field_changes as changes on changes.issue_id = members.issue_id and changes.field = members.field
    window history as (partition by members.sprint_id, members.issue_id order by changes.change_index)
),

stretches as (
    select sprint_id, issue_id, from_number as estimate, created as valid_from, made_at as valid_to
    from changes
    where is_first
    union all
    select sprint_id, issue_id, to_number, made_at, coalesce(next_made_at, overtaken_at)
    from changes
    union all
    -- Where no change leads to today's estimate, it was given at the creation, or else with the last update.
    select
        members.sprint_id, members.issue_id, members.estimate_now, coalesce(latest.overtaken_at, members.created), null
    from members
    left join changes as latest
        on latest.sprint_id = members.sprint_id and latest.issue_id = members.issue_id and latest.next_made_at is null
    where latest.issue_id is null or latest.overtaken_at is not null
)

select
    members.sprint_id,
    members.issue_id,
    case when members.is_in_unit then stretches.estimate end as points,
    greatest(stretches.valid_from, members.started_at) as valid_from,
    case when stretches.valid_to <= members.ended_at then stretches.valid_to end as valid_to
from members
inner join stretches on stretches.sprint_id = members.sprint_id and stretches.issue_id = members.issue_id
where stretches.valid_from <= members.ended_at
    and (stretches.valid_to is null or stretches.valid_to > greatest(stretches.valid_from, members.started_at))
