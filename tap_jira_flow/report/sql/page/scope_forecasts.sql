-- The forecasts of the epics and versions whose issues are all on the page.
select *
from report_scope_forecasts
where scope in (select scope from report_scopes where owner = getvariable('page'))
order by scope, confidence
