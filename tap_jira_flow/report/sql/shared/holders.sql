-- One row per epic, version and sprint with issues. `owner` is the page that holds them all, if one does.
-- An epic's or a version's former issues count too, since its growth rests on them.
with members as (
    select members.kind, members.scope_id, issues.project_key, issues.team, issues.issue_type
    from fct_scope as members
    inner join int_counted_issues as issues using (issue_id)
    union
    select 'sprint', members.sprint_id, issues.project_key, issues.team, issues.issue_type
    from fct_sprint_issues as members
    inner join fct_issues as issues using (issue_id)
    where members.outcome <> 'removed'
)

select
    members.kind,
    members.scope_id,
    case when count(pages.page) = count(*) and min(pages.page) = max(pages.page) then min(pages.page) end as owner
from members
left join report_pages as pages using (project_key, team, issue_type)
group by members.kind, members.scope_id
