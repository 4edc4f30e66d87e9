-- One row per slice, confidence and run of days ahead with one count. A small slice's count seldom rises.
select
    slices.owner,
    slices.slice,
    cast(days.confidence as int) as confidence,
    cast(days.at_least as int) as at_least,
    day_number(min(days.day)) as day,
    cast(count(*) as int) as day_count
from flow_forecast_days as days
inner join report_forecast_slices as slices
    on days.project_key is not distinct from slices.project_key
    and days.team is not distinct from slices.team
    and days.issue_type is not distinct from slices.issue_type
group by slices.owner, slices.slice, days.confidence, days.at_least
