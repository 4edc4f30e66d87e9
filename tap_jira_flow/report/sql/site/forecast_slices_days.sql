-- One row per slice, confidence and day ahead.
select
    slices.owner,
    slices.slice,
    cast(days.confidence as int) as confidence,
    cast(days.day - date '1970-01-01' as int) as day,
    cast(days.at_least as int) as at_least
from flow_forecast_days as days
inner join report_forecast_slices as slices
    on days.project_key is not distinct from slices.project_key
    and days.team is not distinct from slices.team
    and days.issue_type is not distinct from slices.issue_type
