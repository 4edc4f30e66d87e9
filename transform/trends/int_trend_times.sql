-- One row per row of int_trend_finishes, and clock that its issue has.
-- materialized: view
select project_key, team, week_start, 'cycle' as clock, cycle_business_days as business_days
from int_trend_finishes
where cycle_business_days is not null
union all
select project_key, team, week_start, 'lead', lead_business_days
from int_trend_finishes
