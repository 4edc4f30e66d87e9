-- One row per issue and field whose changes were extracted, with its value now. A list has a row for each member.
-- materialized: view
with issues as not materialized (
    select * from jira_issues where field_change_count is not null
),

texts as (
    select id, 'resolution' as field, resolution as value from issues
    union all
    select id, 'priority' as field, priority as value from issues
    union all
    select id, 'team' as field, team as value from issues
    union all
    select id, 'issue_type' as field, issue_type as value from issues
    union all
    select id, 'components' as field, unnest(from_json(components, '["varchar"]')) as value from issues
    union all
    select id, 'labels' as field, nullif(array_to_string(from_json(labels, '["varchar"]'), ' '), '') as value from issues
    /* extra_values */
),

all_fields as (
    select id, field, value, cast(null as text) as value_id, cast(null as double) as number from texts
    union all
    select id, 'assignee', assignee, assignee_id, null from issues
    union all
    select id, 'parent_key', parent_key, parent_id, null from issues
    union all
    select id, 'is_flagged', case when is_flagged then 'Impediment' end, null, null from issues
    union all
    select id, 'story_points', regexp_replace(cast(story_points as text), '[.]0$', ''), null, story_points from issues
    union all
    select id, 'sprint', sprint, nullif(array_to_string(from_json(sprint_ids, '["varchar"]'), ', '), ''), null
    from issues
    union all
    select members.issue_id, 'fix_versions', versions.name, members.version_id, null
    from int_issue_versions as members
    inner join issues on issues.id = members.issue_id
    inner join int_versions as versions on versions.version_id = members.version_id
)

select all_fields.id as issue_id, all_fields.field, all_fields.value, all_fields.value_id, all_fields.number
from all_fields
inner join int_tracked_fields as tracked on tracked.field = all_fields.field
