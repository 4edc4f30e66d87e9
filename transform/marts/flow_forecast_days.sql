-- One row per slice with a forecast, day of the year from the last sync and confidence: the issues finished by its end.
-- The day for a number of issues is the first that reaches it.
select project_key, team, issue_type, day, confidence, at_least
from int_forecast_curves
where day is not null
