-- One row per period that the report compares: the window, its last four whole weeks, and the four before those.
-- With fewer than eight whole weeks the two periods are shorter, and with fewer than two there are none.
with whole_weeks as (
    select week_start, row_number() over (order by week_start desc) as recency, count(*) over () as week_count
    from flow_weeks
    where not is_partial
),

split as (
    select week_start, recency, least(4, floor(week_count / 2)) as weeks_each
    from whole_weeks
),

labelled as (
    select week_start, case when recency <= weeks_each then 'recent' else 'previous' end as period
    from split
    where recency <= 2 * weeks_each
)

select period, min(week_start) as first_day, max(week_start) + 6 as last_day, count(*) as weeks
from labelled
group by period
union all
select 'window', first_day, final_day, null
from int_window
