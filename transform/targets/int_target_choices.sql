-- One row per target and value by which it chooses issues, with that value under today's name, in lower case.
-- materialized: scratch
with kinds as (
    select
        target_id,
        setting,
        value,
        is_in_project_keys,
        case setting
            when 'projects' then 'project'
            when 'teams' then 'team'
            when 'priorities' then 'priority'
            when 'issue_types' then 'issue_type'
        end as kind
    from param_target_values
    where setting <> 'paused_in'
),

other_spellings as (
    select kind, lower(trim(former_name)) as spelling, name from int_former_names
    union
    select kind, named_id as spelling, current_name as name from stg_names where kind = 'project'
)

select distinct
    kinds.target_id,
    kinds.setting,
    kinds.kind,
    kinds.value,
    kinds.is_in_project_keys,
    lower(trim(coalesce(other_spellings.name, kinds.value))) as name
from kinds
left join other_spellings on other_spellings.kind = kinds.kind and other_spellings.spelling = lower(kinds.value)
