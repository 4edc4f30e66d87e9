-- One row per origin, issue open then and step: the chance that it has ended by the step's end, finished or dropped.
-- The rate ahead is uncertain by its project's swings (a gamma distribution), which holds the higher chances down.
-- materialized: scratch
with rates as (
    select
        cases.weeks_ago as origin,
        cases.issue_id,
        cases.calendar_id,
        cases.weeks_to_end,
        cases.is_dropped,
        leanings.dropped_share,
        swings.variance,
        steps.to_weeks,
        cases.default_rate * rates.factor * leanings.factor
        * ln((cases.idle_weeks + 2 + steps.to_weeks) / (cases.idle_weeks + 2 + steps.from_weeks)) as endings
    from int_outlook_traits as cases
    inner join int_outlook_steps as steps on cases.weeks_ago = 0 or steps.to_weeks <= 12
    inner join int_outlook_rates as rates
        on rates.origin = cases.weeks_ago and rates.likeness = cases.likeness and rates.span_to = steps.span_to
    inner join int_outlook_leanings as leanings
        on leanings.origin = cases.weeks_ago
        and leanings.project_key = cases.project_key
        and leanings.issue_type = cases.issue_type
        and leanings.is_working = cases.is_working
        and leanings.is_blocked = cases.is_blocked
    inner join int_outlook_swings as swings
        on swings.origin = cases.weeks_ago and swings.project_key = cases.project_key
    where cases.is_origin
),

chances as (
    select
        rates.*,
        1 - power(1 + variance * (sum(endings) over so_far - endings), -1 / variance) as chance_before,
        1 - power(1 + variance * sum(endings) over so_far, -1 / variance) as chance
    from rates
    window so_far as (partition by origin, issue_id order by to_weeks)
)

-- Rounded, so that the order in which an engine adds cannot show. No chance is quite 0 or 1.
select
    origin,
    issue_id,
    calendar_id,
    weeks_to_end,
    is_dropped,
    to_weeks,
    floor(dropped_share * 1000000 + 0.5) / 1000000 as dropped_share,
    floor(variance * 1000000 + 0.5) / 1000000 as variance,
    case when to_weeks = 1 then 0 else floor(chance_before * 999998 + 1.5) / 1000000 end as chance_before,
    floor(chance * 999998 + 1.5) / 1000000 as chance
from chances
