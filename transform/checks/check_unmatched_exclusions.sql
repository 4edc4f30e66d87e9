-- One row per excluded resolution or issue type that no issue has.
with present as (
    select distinct 'exclude_resolutions' as setting, lower(resolution) as value from jira_issues
    union all
    select distinct 'exclude_issue_types', lower(issue_type) from jira_issues
)

select exclusions.setting, exclusions.value
from param_exclusions as exclusions
left join present on present.setting = exclusions.setting and present.value = lower(exclusions.value)
where present.value is null
