-- One row per slice and confidence: how its forecasts of the last year fared.
select
    tests.project_key,
    tests.team,
    tests.issue_type,
    tests.confidence,
    tests.weeks,
    tests.trials,
    tests.held,
    verdicts.verdict
from int_forecast_trials as tests
inner join int_backtest_verdicts as verdicts
    on verdicts.confidence = tests.confidence and verdicts.trials = tests.trials and verdicts.held = tests.held
