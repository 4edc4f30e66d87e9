-- One row per epic or version, issue and stretch in which the issue belonged to it. `scope_id` is an epic's key or a
-- version's id. Jira logs no value that was given at creation, so an issue with no such change was added then.
with in_versions as (
    select issue_id, value_id as version_id, valid_from, valid_to
    from int_logged_values
    where field = 'fix_versions'
)

select 'epic' as kind, epic_key as scope_id, issue_id, added_at, removed_at
from int_epic_stays

union all

select 'version', members.version_id, issues.id, coalesce(in_versions.valid_from, issues.created), null
from int_issue_versions as members
inner join jira_issues as issues on issues.id = members.issue_id
left join in_versions
    on in_versions.issue_id = issues.id and in_versions.version_id = members.version_id and in_versions.valid_to is null

union all

select 'version', version_id, issue_id, valid_from, valid_to
from in_versions
where valid_to is not null and version_id in (select version_id from int_versions)
