-- One row per epic or version and confidence: the first day by which it finishes what remains, with and without what
-- will have been added by then. There is no row if even what remains takes over a year.
select
    days.kind,
    days.scope_id,
    days.confidence,
    min(case when days.at_least = days.to_finish then days.day end) as finish_day,
    min(days.day) as fixed_scope_finish_day
from flow_scope_forecast_days as days
inner join int_forecast_open_scopes as scopes on scopes.kind = days.kind and scopes.scope_id = days.scope_id
where days.at_least >= scopes.remaining
group by days.kind, days.scope_id, days.confidence
