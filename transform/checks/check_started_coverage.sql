-- One row for the cohort, and one for each project with 20 issues that were in progress, whose coverage is too low.
select summary.breakdown, summary.value, summary.started_coverage, summary.were_in_progress
from flow_summary as summary
cross join param_settings as settings
where summary.breakdown in ('all', 'project')
    and (summary.breakdown = 'all' or summary.were_in_progress >= 20)
    and summary.started_coverage < settings.min_started_coverage
