-- One row per excluded resolution or issue type that no issue has.
-- severity: warning
with present as (
    select distinct 'exclude_resolutions' as setting, lower(trim(resolution)) as value from jira_issues
    union all
    select distinct 'exclude_issue_types' as setting, lower(trim(issue_type)) as value from jira_issues
)

select distinct exclusions.setting || ': no issue has "' || exclusions.value || '".' as message
from param_exclusions as exclusions
left join present on present.setting = exclusions.setting and present.value = lower(exclusions.value)
where present.value is null
