-- One row per confidence: how many back-tests promised some of an epic's or version's issues in four weeks, and held.
with promises as (
    select
        confidence,
        ended,
        case
            when 100 * chance_of_all >= confidence then remaining
            else least(floor(at_least + 0.5), remaining - 1)
        end as at_least
    from int_outlook_scope_steps
    where origin > 0
)

select confidence, 4 as weeks, count(*) as trials, count(case when ended >= at_least then 1 end) as held
from promises
where at_least > 0
group by confidence
