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

verdicts as (
    select
        targets.target_id,
        sorts.project_key,
        sorts.team,
        sorts.issue_type,
        sorts.priority,
        bool_or(choices.kind is null or choices.name = lower(trim(case choices.kind
            when 'project' then sorts.project_key
            when 'team' then sorts.team
            when 'issue_type' then sorts.issue_type
            when 'priority' then sorts.priority
        end))) as is_chosen
    from param_targets as targets
    cross join sorts
    left join int_target_choices as choices on choices.target_id = targets.target_id
    group by targets.target_id, choices.kind, sorts.project_key, sorts.team, sorts.issue_type, sorts.priority
)

-- Any one value of a list will do, but each list must hold.
select target_id, project_key, team, issue_type, priority
from verdicts
group by target_id, project_key, team, issue_type, priority
having count(case when not is_chosen then 1 end) = 0
