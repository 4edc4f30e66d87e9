-- One row per series and origin: what the year before it tells of the pace, or the reason why that is too little.
with paces as (
    select
        series_id,
        origin,
        sum(weighted_issues) / sum(weighted_weeks) as pace,
        sum(twice_weighted_weeks) / power(sum(weighted_weeks), 2) as pace_error,
        sum(weeks_since_last_finish) as weeks_since_last_finish
    from int_forecast_blocks
    group by series_id, origin
    having sum(weighted_weeks) > 0
),

block_variances as (
    select
        paces.series_id,
        paces.origin,
        paces.pace,
        blocks.weighted_weeks / 4 as weight,
        power(blocks.capped_issues - paces.pace * blocks.working_weeks, 2) / greatest(blocks.working_weeks, 1)
            as variance
    from paces
    inner join int_forecast_blocks as blocks on blocks.series_id = paces.series_id and blocks.origin = paces.origin
),

measured as (
    select series_id, origin, pace, sum(weight) as weight, sum(weight * variance) as weighted_variance
    from block_variances
    group by series_id, origin, pace
),

-- The assumed variance, of pure chance and of bursts, weighs as much as one recent block.
variances as (
    select
        series_id,
        origin,
        weighted_variance / weight as measured_variance,
        (weighted_variance + pace + constants.assumed_burstiness * pace * pace) / (weight + 1) as weekly_variance
    from measured
    cross join int_forecast_constants as constants
)

select
    totals.series_id,
    totals.origin,
    totals.history_from,
    totals.history_weeks,
    totals.finished,
    -- Rounded, so that the order in which an engine adds cannot show.
    cast(round(paces.pace, 6) as double) as issues_per_week,
    -- A count's square root has a quarter of the count's variance over its mean, however long the time.
    variances.weekly_variance / nullif(4 * paces.pace, 0) as root_variance,
    -- A few good weeks lift the mean, so the middle outcome lies this many issues below it.
    variances.measured_variance / nullif(4 * paces.pace, 0) as skew,
    -- The variance of the pace ahead, as a share of a week's variance.
    paces.pace_error + constants.drift as pace_variance,
    paces.weeks_since_last_finish <= 12.999 as is_active,
    case
        when totals.finished = 0 or paces.weeks_since_last_finish > 12.999
            then 'Too little to go on: nothing was finished in the last 13 whole weeks.'
        when totals.history_weeks < 3 then 'Too little to go on: a forecast needs 3 whole weeks since work began.'
        when totals.finished < 5 then 'Too little to go on: a forecast needs 5 issues finished in whole weeks.'
    end as reason
from int_forecast_past_totals as totals
left join paces on paces.series_id = totals.series_id and paces.origin = totals.origin
left join variances on variances.series_id = totals.series_id and variances.origin = totals.origin
cross join int_forecast_constants as constants
