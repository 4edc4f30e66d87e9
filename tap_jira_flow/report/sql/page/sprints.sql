-- One row per sprint that the page's issues have been in. An empty sprint belongs to no part of the site.
select *
from report_sprints
where getvariable('is_whole_site') or id in (select sprint from page_sprint_issues)
order by started_at, id
