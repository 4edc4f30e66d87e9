-- One row if the coverage of the cohort, or of a project with 20 issues that were in progress, is too low.
-- severity: error
with too_low as (
    select
        summary.value,
        cast(cast(round(100 * summary.started_coverage) as int) as text) || '% in ' || summary.value as share
    from flow_summary as summary
    cross join param_settings as settings
    where summary.breakdown in ('all', 'project')
        and (summary.breakdown = 'all' or summary.were_in_progress >= 20)
        and summary.started_coverage < settings.min_started_coverage
),

missed as (
    select string_agg(status || ' (' || cast(issues as text) || ' issues)', ', ' order by issues desc, status) as statuses
    from int_missed_statuses
)

select
    'started covers too little of the work (' || string_agg(too_low.share, ', ' order by too_low.value)
    || '), so cycle time would mislead. Started misses: ' || missed.statuses
    || '. Add them to started, or lower min_started_coverage.' as message
from too_low
cross join missed
group by missed.statuses
