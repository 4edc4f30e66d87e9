-- One row per target and combination of project, team, type and priority that it chooses. No priority is ''.
-- materialized: scratch
with sorts as (
    select distinct
        coalesce(project_key, '') as project_key,
        coalesce(team, 'No team') as team,
        coalesce(issue_type, 'No type') as issue_type,
        coalesce(priority, '') as priority
    from jira_issues
),

lists as (
    select distinct target_id, kind from int_target_choices
)

-- Any one value of a list will do, but each list must hold.
select targets.target_id, sorts.project_key, sorts.team, sorts.issue_type, sorts.priority
from param_targets as targets
cross join sorts
left join lists on lists.target_id = targets.target_id
left join int_target_choices as choices
    on choices.target_id = lists.target_id and choices.kind = lists.kind and choices.name = lower(trim(case lists.kind
        when 'project' then sorts.project_key
        when 'team' then sorts.team
        when 'issue_type' then sorts.issue_type
        when 'priority' then sorts.priority
    end))
group by targets.target_id, sorts.project_key, sorts.team, sorts.issue_type, sorts.priority
having count(lists.kind) = count(choices.kind)
