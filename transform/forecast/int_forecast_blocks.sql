-- One row per series that finished something, origin and block of four weeks before it: the sums that give the pace
-- and its variance. In four weeks, sprints even out and slow spells do not.
-- materialized: scratch
with weeks as (
    select
        past.*,
        -- Weeks weigh in pairs, so that the pace is the same in both weeks of a sprint.
        power(0.5, 2 * floor(past.age / 2) / constants.half_life_weeks) as weight,
        least(past.finished, constants.cap_in_busy_weeks * totals.busy_week) as capped_issues,
        past.age < totals.last_finish_age as is_since_last_finish
    from int_forecast_past_weeks as past
    inner join int_forecast_past_totals as totals on totals.series_id = past.series_id and totals.origin = past.origin
    cross join int_forecast_constants as constants
    where totals.finished > 0
)

select
    series_id,
    origin,
    sum(working_weeks) as working_weeks,
    sum(capped_issues) as capped_issues,
    sum(weight * working_weeks) as weighted_weeks,
    sum(weight * weight * working_weeks) as twice_weighted_weeks,
    sum(weight * capped_issues) as weighted_issues,
    sum(case when is_since_last_finish then working_weeks else 0 end) as weeks_since_last_finish
from weeks
group by series_id, origin, floor(age / 4)
