-- One row per epic and version. `owner` is the page that holds all its issues, and `home` the one with the epic itself.
with owners as (
    select
        members.kind,
        members.scope_id,
        case when count(cells.page) = count(*) and min(cells.page) = max(cells.page) then min(cells.page) end as owner
    from fct_scope as members
    inner join int_counted_issues as issues using (issue_id)
    left join report_cells as cells using (project_key, team, issue_type)
    group by members.kind, members.scope_id
),

named as (
    select 'epic' as kind, epics.epic_key as scope_id, epics.epic_key as name, epics.summary, epics.project_key,
        null as is_released, null as release_date, cells.page as home
    from flow_epics as epics
    left join fct_issues as issues on issues.issue_id = epics.epic_id
    left join report_cells as cells
        on cells.project_key = issues.project_key and cells.team = issues.team and cells.issue_type = issues.issue_type
    union all
    select 'version', version_id, version, null, project_key, is_released, release_date, null
    from flow_versions
)

select named.*, named.kind || ':' || named.scope_id as scope, owners.owner
from named
inner join owners using (kind, scope_id)
