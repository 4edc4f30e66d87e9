-- One row per epic or version, issue and stretch in which the issue belonged to it. `scope_id` is an epic's key or a
-- version's id. Unless history_fields tracks the field, an issue counts as added when it was created.
with stretches as (
    select issue_id, field, value, value_id, valid_from, valid_to
    from fct_field_values
    where field in ('parent_key', 'fix_versions') and coalesce(value, value_id) is not null
),

standard_issues as (
    select id, created, coalesce(parent_id, parent_key) as parent
    from jira_issues
    where coalesce(issue_level, 'standard') = 'standard'
)

select
    'epic' as kind,
    parents.epic_key as scope_id,
    issues.id as issue_id,
    coalesce(stretches.valid_from, issues.created) as added_at,
    cast(null as timestamptz) as removed_at
from standard_issues as issues
inner join int_parents as parents on parents.parent = issues.parent
left join stretches on stretches.issue_id = issues.id and stretches.field = 'parent_key' and stretches.valid_to is null

union all

select 'epic', coalesce(parents.epic_key, stretches.value), issues.id, stretches.valid_from, stretches.valid_to
from stretches
inner join standard_issues as issues on issues.id = stretches.issue_id
left join int_parents as parents on parents.parent = stretches.value_id
where stretches.field = 'parent_key' and stretches.valid_to is not null

union all

select 'version', members.version_id, issues.id, coalesce(stretches.valid_from, issues.created), null
from int_issue_versions as members
inner join jira_issues as issues on issues.id = members.issue_id
left join stretches
    on stretches.issue_id = issues.id
    and stretches.field = 'fix_versions'
    and stretches.value_id = members.version_id
    and stretches.valid_to is null

union all

select 'version', value_id, issue_id, valid_from, valid_to
from stretches
where field = 'fix_versions' and valid_to is not null
