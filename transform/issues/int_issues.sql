-- One row per live issue, with the override that applies to it and any setting that leaves it out.
-- materialized: scratch
select
    issues.id as issue_id,
    teams.project_key,
    teams.team,
    teams.override,
    case
        when levels.issue_level is null then 'issue_levels'
        when excluded_types.name is not null then 'exclude_issue_types'
    end as left_out_by,
    excluded_resolutions.name is not null as has_excluded_resolution
from jira_issues as issues
inner join int_teams as teams
    on teams.project_id = coalesce(issues.project_id, '')
    and coalesce(teams.project_key, '') = coalesce(issues.project_key, '')
    and teams.team = coalesce(issues.team, 'No team')
left join param_issue_levels as levels on levels.issue_level = coalesce(issues.issue_level, 'standard')
left join int_exclusions as excluded_types
    on excluded_types.override = teams.override
    and excluded_types.setting = 'exclude_issue_types'
    and excluded_types.name = lower(trim(issues.issue_type))
left join int_exclusions as excluded_resolutions
    on excluded_resolutions.override = teams.override
    and excluded_resolutions.setting = 'exclude_resolutions'
    and excluded_resolutions.name = lower(trim(issues.resolution))
