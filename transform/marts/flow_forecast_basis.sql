-- One row per slice that ever finished an issue: what its forecast stands on, or the reason why it has none.
select project_key, team, issue_type, history_from, history_weeks, finished, issues_per_week, reason
from int_forecast_bases
