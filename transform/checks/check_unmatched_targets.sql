-- One row per list of a target that names what the site does not have. The target would miss the issues meant.
-- What is merely beyond today's scope is known: it has been read before, or some project_keys names it.
-- severity: error
with sorts as (
    select distinct project_key, team, issue_type, priority from jira_issues
),

present as (
    select 'projects' as setting, project_key as name from sorts
    union
    select 'teams' as setting, coalesce(team, 'No team') as name from sorts
    union
    select 'issue_types' as setting, issue_type as name from sorts
    union
    select 'priorities' as setting, priority as name from sorts
    union
    select 'priorities' as setting, current_name as name from stg_names where kind = 'priority'
    union
    select 'paused_in' as setting, current_name as name from int_statuses
),

known as (
    select setting, lower(trim(name)) as name from present
    union
    select 'projects' as setting, lower(key) as name from jira_projects
    union
    select choices.setting, choices.name
    from int_target_choices as choices
    left join stg_names as names on names.kind = choices.kind and lower(trim(names.name)) = choices.name
    where names.kind is not null or choices.is_in_project_keys
    union
    select 'paused_in' as setting, spelling as name from int_status_spellings
    union
    select 'paused_in' as setting, lower(trim(name)) as name from stg_names where kind = 'status'
    union
    select 'paused_in' as setting, named_id as name from stg_names where kind = 'status'
),

-- The teams and statuses of a project that is not read cannot be known.
unread as (
    select choices.target_id
    from int_target_choices as choices
    left join present on present.setting = choices.setting and lower(present.name) = choices.name
    where choices.setting = 'projects'
    group by choices.target_id
    having count(present.name) = 0
),

wanted as (
    select target_id, setting, value, name from int_target_choices
    union
    select target_id, setting, value, lower(value) as name from param_target_values where setting = 'paused_in'
),

names as (
    select setting, string_agg(name, ', ' order by name) as all_names
    from present
    group by setting
)

select
    'targets: "' || targets.target || '": ' || wanted.setting || ': nothing is called '
    || string_agg('"' || wanted.value || '"', ' or ' order by wanted.value)
    || '. The site has: ' || coalesce(names.all_names, 'none') || '.' as message
from wanted
inner join param_targets as targets on targets.target_id = wanted.target_id
left join names on names.setting = wanted.setting
left join known on known.setting = wanted.setting and known.name = wanted.name
where known.name is null and (wanted.setting = 'projects' or wanted.target_id not in (select target_id from unread))
group by targets.target, wanted.setting, names.all_names
