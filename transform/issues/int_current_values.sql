-- One row per issue and field whose changes were extracted, with its value now. A list has a row for each member.
-- materialized: view
with issues as not materialized (
    select * from jira_issues where field_change_count is not null
),

texts as (
    select id, created, 'resolution' as field, resolution as value from issues
    union all
    select id, created, 'priority' as field, priority as value from issues
    union all
    select id, created, 'team' as field, team as value from issues
    union all
    select id, created, 'issue_type' as field, issue_type as value from issues
    union all
    select id, created, 'components' as field, unnest(from_json(components, '["varchar"]')) as value from issues
    union all
    select id, created, 'labels' as field, nullif(array_to_string(from_json(labels, '["varchar"]'), ' '), '') as value
    from issues
    union all
    select id, created, 'due_date' as field, due_date as value from issues
    /* extra_values */
),

all_fields as (
    select id, created, field, value, cast(null as text) as value_id, cast(null as double) as number from texts
    union all
    select id, created, 'assignee', assignee, assignee_id, null from issues
    union all
    select id, created, 'parent_key', parent_key, parent_id, null from issues
    union all
    select id, created, 'is_flagged', case when is_flagged then 'Impediment' end, null, cast(is_flagged as int)
    from issues
    union all
    select id, created, 'story_points', regexp_replace(cast(story_points as text), '[.]0$', ''), null, story_points
    from issues
    union all
    select id, created, 'sprint', sprint, nullif(replace(translate(sprint_ids, '[]" ', ''), ',', ', '), ''), null
    from issues
    union all
    select issues.id, issues.created, 'fix_versions', versions.name, members.version_id, null
    from int_issue_versions as members
    inner join issues on issues.id = members.issue_id
    inner join int_versions as versions on versions.version_id = members.version_id
),

tracked_values as (
    select
        all_fields.*,
        case all_fields.field when 'components' then value when 'fix_versions' then value_id else '' end as member
    from all_fields
    inner join int_tracked_fields as tracked on tracked.field = all_fields.field
    union all
    select
        issues.id,
        issues.created,
        others.field_id as field,
        regexp_replace(cast(others.amount as text), '[.]0$', '') as value,
        null as value_id,
        others.amount as number,
        '' as member
    from int_other_estimates as others
    inner join issues on issues.id = others.issue_id
)

select
    present.id as issue_id,
    present.created,
    present.field,
    present.member,
    present.value,
    present.value_id,
    present.number,
    changed.issue_id is not null as has_changes
from tracked_values as present
left join (select distinct issue_id, field, member from int_field_changes) as changed
    on changed.issue_id = present.id and changed.field = present.field and changed.member = present.member
