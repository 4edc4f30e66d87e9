-- One row per slice with a forecast, number of weeks after the last sync and confidence. Null stands for all.
select
    curves.project_key,
    curves.team,
    curves.issue_type,
    curves.weeks,
    curves.confidence,
    curves.at_least,
    period.synced_at + interval '168' hour * curves.weeks as ends_at
from int_forecast_curves as curves
cross join int_window as period
where curves.origin = 0 and curves.weeks is not null
