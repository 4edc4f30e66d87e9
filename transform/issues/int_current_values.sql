-- One row per issue and field whose changes were extracted, with its value now. A list has a row for each member.
-- materialized: view
with single_fields as (
    select field
    from int_tracked_fields
    where field in (
        'resolution', 'priority', 'team', 'issue_type', 'labels', 'due_date',
        'assignee', 'parent_key', 'is_flagged', 'story_points', 'sprint'
    ) or field in (select column_name from param_extra_fields)
),

present as (
    select
        id as issue_id,
        created,
        fields.field,
        '' as member,
        case fields.field
            when 'sprint' then sprint
            when 'parent_key' then parent_key
            when 'is_flagged' then case when is_flagged then 'Impediment' end
            when 'story_points' then regexp_replace(cast(story_points as text), '[.]0$', '')
            when 'assignee' then assignee
            when 'resolution' then resolution
            when 'priority' then priority
            when 'team' then team
            when 'issue_type' then issue_type
            when 'labels' then nullif(array_to_string(from_json(labels, '["varchar"]'), ' '), '')
            when 'due_date' then due_date
            /* extra_values */
        end as value,
        case fields.field
            when 'sprint' then nullif(array_to_string(from_json(sprint_ids, '["varchar"]'), ', '), '')
            when 'parent_key' then parent_id
            when 'assignee' then assignee_id
        end as value_id,
        case fields.field when 'is_flagged' then cast(is_flagged as int) when 'story_points' then story_points end
            as number
    from jira_issues as issues
    cross join single_fields as fields
    where issues.field_change_count is not null
    union all
    select id, created, 'components', component, component, null, null
    from (
        select id, created, unnest(from_json(components, '["varchar"]')) as component
        from jira_issues
        where field_change_count is not null and 'components' in (select field from int_tracked_fields)
    ) as listed
    union all
    select issues.id, issues.created, 'fix_versions', members.version_id, versions.name, members.version_id, null
    from int_issue_versions as members
    inner join jira_issues as issues on issues.id = members.issue_id
    inner join int_versions as versions on versions.version_id = members.version_id
    where issues.field_change_count is not null and 'fix_versions' in (select field from int_tracked_fields)
    union all
    select
        issues.id, issues.created, others.field_id, '',
        regexp_replace(cast(others.amount as text), '[.]0$', ''), null, others.amount
    from int_other_estimates as others
    inner join jira_issues as issues on issues.id = others.issue_id
    where issues.field_change_count is not null
)

select present.*, changed.issue_id is not null as has_changes
from present
left join (select distinct issue_id, field, member from int_field_changes) as changed
    on changed.issue_id = present.issue_id and changed.field = present.field and changed.member = present.member
