-- The answers for the page's own epics, versions and sprints. The site's ranks would tell of the others.
select * exclude (owner) replace (cast(row_number() over (order by risk_rank, scope) as int) as risk_rank)
from report_outlooks
where owner = getvariable('page')
order by scope
