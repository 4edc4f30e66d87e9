-- The answers for the page's own epics, versions and sprints. The site's ranks would tell of the others.
select * replace (cast(row_number() over (partition by page order by risk_rank, scope) as int) as risk_rank)
from report_outlooks
order by page, scope
