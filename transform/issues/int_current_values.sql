-- One row per issue and field whose changes were extracted, with its value now. A list has a row for each member.
-- materialized: view
with single_fields as (
    select field
    from int_tracked_fields
    where field in ('resolution', 'priority', 'team', 'issue_type', 'labels', 'due_date', 'assignee', 'parent_key')
        or field in (select column_name from param_extra_fields)
)

select
    id as issue_id,
    created,
    fields.field,
    '' as member,
    case fields.field
        when 'parent_key' then parent_key
        when 'assignee' then assignee
        when 'resolution' then resolution
        when 'priority' then priority
        when 'team' then team
        when 'issue_type' then issue_type
        when 'labels' then nullif(array_to_string(from_json(labels, '["varchar"]'), ' '), '')
        when 'due_date' then due_date
        /* extra_values */
    end as value,
    case fields.field when 'parent_key' then parent_id when 'assignee' then assignee_id end as value_id,
    cast(null as double) as number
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
select issue_id, created, field, '', value, value_id, number
from int_comparable_values
