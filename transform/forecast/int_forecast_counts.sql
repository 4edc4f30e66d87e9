-- One row per series, calendar and whole week in which it finished issues.
-- materialized: scratch
with counts as (
    select project_key, team, issue_type, calendar_id, weeks_ago, cast(sum(finished) as int) as finished
    from int_forecast_cells
    where weeks_ago is not null
    group by calendar_id, weeks_ago, cube (project_key, team, issue_type)
)

-- PostgreSQL would try every pair of rows for `is not distinct from`.
select slices.series_id, slices.mix_id, counts.calendar_id, counts.weeks_ago, counts.finished
from counts
inner join int_forecast_slices as slices
    on coalesce('=' || slices.project_key, '') = coalesce('=' || counts.project_key, '')
    and coalesce('=' || slices.team, '') = coalesce('=' || counts.team, '')
    and coalesce('=' || slices.issue_type, '') = coalesce('=' || counts.issue_type, '')
where slices.is_first_of_series
