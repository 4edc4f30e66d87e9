-- One row per subject and origin: what the year before it tells of the pace, or the reason why that is too little.
with origins as (
    select
        subjects.subject_id,
        origins.origin,
        least(last_week.began_weeks_ago, origins.origin + 52) as first_weeks_ago
    from int_forecast_subjects as subjects
    inner join int_forecast_origins as origins on origins.origin = 0 or subjects.kind = 'slice'
    inner join int_forecast_history as last_week
        on last_week.subject_id = subjects.subject_id and last_week.weeks_ago = origins.origin + 1
),

past as (
    select
        origins.subject_id,
        origins.origin,
        history.weeks_ago - origins.origin - 1 as age,
        history.weeks_ago = origins.first_weeks_ago as is_first,
        history.week_start,
        history.working_weeks,
        history.finished,
        history.added
    from origins
    inner join int_forecast_history as history
        on history.subject_id = origins.subject_id
        and history.weeks_ago > origins.origin
        and history.weeks_ago <= origins.first_weeks_ago
),

-- A busy week is measured among the weeks that finished something, so that releasing in batches is no bulk closure.
extents as (
    select
        subject_id,
        origin,
        min(week_start) as history_from,
        count(case when working_weeks > 0 then 1 end) as history_weeks,
        cast(sum(finished) as bigint) as finished,
        min(case when finished > 0 then age end) as last_finish_age,
        percentile_disc(0.8) within group (order by nullif(finished, 0)) as busy_week
    from past
    group by subject_id, origin
),

weighted as (
    select
        past.*,
        -- Weeks weigh in pairs, so that the pace is the same in both weeks of a sprint.
        power(0.5, 2 * floor(past.age / 2) / constants.half_life_weeks) as weight,
        least(past.finished, constants.cap_in_busy_weeks * extents.busy_week) as capped,
        past.age < extents.last_finish_age as is_quiet
    from past
    inner join extents on extents.subject_id = past.subject_id and extents.origin = past.origin
    cross join int_forecast_constants as constants
    where extents.finished > 0
),

-- Variance is measured over blocks of four weeks. In those, sprints even out and slow spells do not.
blocks as (
    select
        subject_id,
        origin,
        sum(working_weeks) as working_weeks,
        sum(capped) as capped,
        sum(weight * working_weeks) as weighted_weeks,
        sum(weight * weight * working_weeks) as twice_weighted_weeks,
        sum(weight * capped) as weighted_issues,
        -- What was added up to the first week is the plan, not its growth.
        sum(case when not is_first then weight * added end) as weighted_additions,
        sum(case when not is_first then weight * working_weeks end) as weighted_later_weeks,
        sum(case when is_quiet then working_weeks else 0 end) as quiet_weeks
    from weighted
    group by subject_id, origin, floor(age / 4)
),

paces as (
    select
        subject_id,
        origin,
        sum(weighted_issues) / sum(weighted_weeks) as pace,
        sum(twice_weighted_weeks) / power(sum(weighted_weeks), 2) as pace_error,
        sum(weighted_additions) / nullif(sum(weighted_later_weeks), 0) as growth,
        sum(quiet_weeks) as quiet_weeks
    from blocks
    group by subject_id, origin
    having sum(weighted_weeks) > 0
),

scatter as (
    select
        paces.subject_id,
        paces.origin,
        paces.pace,
        sum(blocks.weighted_weeks / 4) as blocks_seen,
        sum(
            blocks.weighted_weeks / 4
            * power(blocks.capped - paces.pace * blocks.working_weeks, 2) / greatest(blocks.working_weeks, 1)
        ) as variance_seen
    from paces
    inner join blocks on blocks.subject_id = paces.subject_id and blocks.origin = paces.origin
    group by paces.subject_id, paces.origin, paces.pace
),

-- The assumed variance, of pure chance and of bursts, weighs as much as one recent block.
variances as (
    select
        subject_id,
        origin,
        variance_seen / blocks_seen as own_variance,
        (variance_seen + pace + constants.assumed_burstiness * pace * pace) / (blocks_seen + 1) as weekly_variance
    from scatter
    cross join int_forecast_constants as constants
)

select
    extents.subject_id,
    extents.origin,
    extents.history_from,
    extents.history_weeks,
    extents.finished,
    -- Rounded, so that the order in which an engine adds cannot show. A scope is not expected to shrink.
    cast(round(paces.pace, 6) as double) as issues_per_week,
    case when paces.growth > 0.05 then cast(round(paces.growth, 6) as double) else 0 end as added_per_week,
    -- A count's square root has a quarter of the count's variance over its mean, however long the time.
    variances.weekly_variance / nullif(4 * paces.pace, 0) as root_variance,
    -- A few good weeks lift the mean, so the middle outcome lies this many issues below it.
    variances.own_variance / nullif(4 * paces.pace, 0) as skew,
    paces.pace_error + constants.drift as pace_doubt,
    case
        when subjects.kind <> 'slice' and paces.quiet_weeks > 3.999
            then 'Too little to go on: nothing was finished in the last 4 whole weeks.'
        when extents.finished = 0 or paces.quiet_weeks > 12.999
            then 'Too little to go on: nothing was finished in the last 13 whole weeks.'
        when extents.history_weeks < 3 then 'Too little to go on: a forecast needs 3 whole weeks since work began.'
        when extents.finished < 5 then 'Too little to go on: a forecast needs 5 issues finished in whole weeks.'
    end as reason
from extents
inner join int_forecast_subjects as subjects on subjects.subject_id = extents.subject_id
left join paces on paces.subject_id = extents.subject_id and paces.origin = extents.origin
left join variances on variances.subject_id = extents.subject_id and variances.origin = extents.origin
cross join int_forecast_constants as constants
