-- One row per epic and version. `owner` is the page that holds all its issues, and `home` the one with the epic itself.
with named as (
    select
        'epic' as kind,
        epics.epic_key as scope_id,
        epics.epic_key as name,
        epics.summary,
        epics.project_key,
        epics.due_date,
        pages.page as home
    from flow_epics as epics
    left join fct_issues as issues on issues.issue_id = epics.epic_id
    left join report_pages as pages
        on pages.project_key = issues.project_key and pages.team = issues.team and pages.issue_type = issues.issue_type
    union all by name
    select
        'version' as kind,
        version_id as scope_id,
        version as name,
        project_key,
        is_released,
        release_date as due_date
    from flow_versions
)

select named.*, named.kind || ':' || named.scope_id as scope, owners.owner
from named
inner join report_holders as owners using (kind, scope_id)
