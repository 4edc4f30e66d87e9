-- One row per week that the window touches. A week is partial unless the window and the extracts both hold all of it.
with whole_days as (
    select
        first_day,
        final_day,
        covered_from is not null as is_covered,
        cast((greatest(window_start, covered_from) - interval '0.001' second) at time zone timezone as date)
            as day_before,
        cast(least(window_end, covered_to) at time zone timezone as date) as day_after
    from int_window
    where window_start < window_end
)

select
    calendar.week_start,
    not whole_days.is_covered or calendar.week_start <= day_before or calendar.week_start + 6 >= day_after as is_partial
from int_calendar as calendar
cross join whole_days
where calendar.day = calendar.week_start and calendar.week_start + 6 >= first_day and calendar.week_start <= final_day
