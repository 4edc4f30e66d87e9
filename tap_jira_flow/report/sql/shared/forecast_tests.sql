-- One row per slice and confidence that has been back-tested.
select slices.page, slices.slice, tests.confidence, tests.weeks, tests.trials, tests.held, tests.verdict
from flow_forecast_backtest as tests
inner join report_forecast_slices as slices
    on tests.project_key is not distinct from slices.project_key
    and tests.team is not distinct from slices.team
    and tests.issue_type is not distinct from slices.issue_type
