-- One row per issue that some page holds. Each page's issues have consecutive numbers, in the order of their keys.
-- An issue of an excluded type still belongs to its sprints, so it comes too, though it does not count.
select
    issues.issue_id,
    cells.page,
    cast(row_number() over (
        order by cells.page, issues.project_key, try_cast(split_part(issues.issue_key, '-', -1) as bigint), issue_key
    ) - 1 as int) as issue
from fct_issues as issues
inner join report_cells as cells using (project_key, team, issue_type)
where cells.page is not null
    and (issues.left_out_by is null or issues.issue_id in (select issue_id from fct_sprint_issues))
