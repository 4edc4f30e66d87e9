-- One row per standard issue and logged or present epic of it, which bears its key of today if that is known.
-- materialized: scratch
with logged as materialized (
    select issue_id, value as epic_key, value_id as epic_id, valid_from, valid_to
    from int_logged_values
    where field = 'parent_key' and coalesce(value, value_id) is not null
),

-- Histories go on naming epics that have been deleted.
epics as (
    select epic_key, epic_id from int_parents
    union
    select key, id from jira_issues where issue_level = 'epic'
),

by_id as (
    select epic_id, max(epic_key) as epic_key from epics group by epic_id
),

-- Some changes give a key alone. Others show whose key that was.
former_keys as (
    select logged.epic_key as former_key, max(by_id.epic_key) as epic_key
    from logged
    inner join by_id on by_id.epic_id = logged.epic_id
    group by logged.epic_key
),

standard_issues as (
    select id, created, parent_key
    from jira_issues
    where coalesce(issue_level, 'standard') = 'standard'
)

-- A key that is still in use comes before the id, which after a migration may be another site's.
select
    issues.id as issue_id,
    coalesce(by_key.epic_key, by_id.epic_key, former_keys.epic_key) as epic_key,
    logged.valid_from,
    logged.valid_to
from logged
inner join standard_issues as issues on issues.id = logged.issue_id
left join (select distinct epic_key from epics) as by_key on by_key.epic_key = logged.epic_key
left join by_id on by_id.epic_id = logged.epic_id
left join former_keys on former_keys.former_key = logged.epic_key
where logged.valid_to is not null

union all

select issues.id, issues.parent_key, coalesce(logged.valid_from, issues.created), null
from standard_issues as issues
left join logged on logged.issue_id = issues.id and logged.valid_to is null
where issues.parent_key is not null
