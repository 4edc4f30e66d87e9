-- One row per step of the working year ahead. Chances are worked out at the ends of steps, and are straight between.
-- Rates are learnt for longer spans. The last goes on past 26 weeks, of which a year of Mondays tells too little.
-- materialized: scratch
with steps as (
    select to_weeks, coalesce(lag(to_weeks) over (order by to_weeks), 0) as from_weeks
    from (select unnest([1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 26, 36, 53]) as to_weeks) as ends
),

spans as (
    select span_to, coalesce(lag(span_to) over (order by span_to), 0) as span_from
    from (select unnest([1, 2, 4, 8, 12, 26]) as span_to) as ends
)

select steps.from_weeks, steps.to_weeks, spans.span_from, spans.span_to
from steps
inner join spans on least(steps.to_weeks, 26) > spans.span_from and least(steps.to_weeks, 26) <= spans.span_to
