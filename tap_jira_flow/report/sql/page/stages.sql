-- The stages that the page's issues have visited.
select *
from report_stages
where status in (select cast(status as text) from page_statuses) and project in (select project from page_issues)
order by project, place
