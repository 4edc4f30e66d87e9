-- One row per issue that some page holds. A page's issues are numbered from 0, in the order of their keys.
-- An issue of an excluded type still belongs to its sprints, so it comes too, though it does not count.
select
    issues.issue_id,
    pages.page,
    cast(row_number() over in_key_order - 1 as int) as issue,
    issues.calendar_id,
    issues.started_at,
    issues.closed_at,
    coalesce(issues.closed_at, issues.ended_at, (select synced_at from int_window)) as stopped_at
from fct_issues as issues
inner join report_pages as pages using (project_key, team, issue_type)
where pages.page is not null
    and (issues.left_out_by is null or issues.issue_id in (select issue_id from fct_sprint_issues))
window in_key_order as (
    partition by pages.page
    order by issues.project_key, try_cast(split_part(issues.issue_key, '-', -1) as bigint), issues.issue_key
)
