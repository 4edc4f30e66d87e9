-- One row per page and status that its issues have visited.
select page, cast(status as text) as status
from (select distinct page, status from report_visits)
