-- One row per confidence: how the promises for epics and versions fared, when made again on past Mondays.
select tests.confidence, tests.weeks, tests.trials, tests.held, verdicts.verdict
from int_outlook_scope_tests as tests
inner join int_backtest_verdicts as verdicts
    on verdicts.confidence = tests.confidence and verdicts.trials = tests.trials and verdicts.held = tests.held
