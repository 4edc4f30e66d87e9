-- One row per slice and confidence: how many past forecasts could have failed, and how many of them held.
with outcomes as (
    select history.series_id, origins.origin, sum(history.finished) as finished
    from int_forecast_origins as origins
    inner join int_forecast_history as history on history.weeks_ago between origins.origin - 3 and origins.origin
    group by history.series_id, origins.origin
)

select
    curves.project_key,
    curves.team,
    curves.issue_type,
    curves.confidence,
    curves.weeks,
    count(*) as trials,
    count(case when outcomes.finished >= curves.at_least then 1 end) as held
from int_forecast_curves as curves
inner join outcomes on outcomes.series_id = curves.series_id and outcomes.origin = curves.origin
where curves.origin > 0 and curves.at_least > 0
group by curves.project_key, curves.team, curves.issue_type, curves.confidence, curves.weeks
