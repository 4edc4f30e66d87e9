-- One row per origin, epic, version or open sprint, step and confidence: what will have ended of its open issues.
-- Issues of one plan rise and fall together. So the chance of all lies between that of the least likely and the product
-- of them all (a Gumbel copula), and their count varies more than that of separate coins.
-- materialized: scratch
with members as (
    select weeks_ago as origin, kind, scope_id, issue_id from int_outlook_members where is_origin
    union all
    select 0, kind, scope_id, issue_id from int_outlook_open_issues where kind = 'sprint'
),

sums as (
    select
        members.origin,
        members.kind,
        members.scope_id,
        curves.to_weeks,
        count(*) as remaining,
        count(case when curves.weeks_to_end <= curves.to_weeks then 1 end) as ended,
        avg(curves.chance) as share,
        exp(-least(power(sum(power(-ln(curves.chance), 1.75)), 1 / cast(1.75 as double)), 99)) as chance_of_all,
        sum(curves.chance * (1 - curves.chance)) as variance_apart,
        power(sum(sqrt(curves.chance * (1 - curves.chance))), 2) as variance_together,
        least(0.25 + 0.4 * avg(curves.variance), 0.65) as correlation
    from members
    inner join int_outlook_curves as curves on curves.origin = members.origin and curves.issue_id = members.issue_id
    where members.origin = 0 or curves.to_weeks = 4
    group by members.origin, members.kind, members.scope_id, curves.to_weeks
),

-- The count's variance, as a part of what it would be if all ended or none did.
spreads as (
    select
        sums.*,
        least(
            ((1 - correlation) * variance_apart + correlation * variance_together)
            / (remaining * remaining * share * (1 - share)),
            0.99
        ) as spread
    from sums
),

-- The log odds of the share that ends are close to normal. 1.7 turns a normal deviation into log odds.
bounds as (
    select
        spreads.*,
        confidences.confidence,
        remaining / (1 + exp(
            (1.7 * confidences.deviations * sqrt(spread) - ln(share / (1 - share))) / sqrt(1 - spread)
        )) as at_least
    from spreads
    cross join int_forecast_confidences as confidences
)

select
    origin,
    kind,
    scope_id,
    confidence,
    to_weeks,
    remaining,
    ended,
    floor(chance_of_all * 1000000 + 0.5) / 1000000 as chance_of_all,
    floor(max(at_least) over so_far * 1000000 + 0.5) / 1000000 as at_least
from bounds
window so_far as (partition by origin, kind, scope_id, confidence order by to_weeks)
