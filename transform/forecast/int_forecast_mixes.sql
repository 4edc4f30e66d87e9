-- One row per mix of calendars and calendar in it, with its share of the finished issues.
-- A holiday of those who finish a third of a slice's issues takes a third of that day from the slice.
select
    mix_id,
    calendar_id,
    cast(sum(finished) as double) / sum(sum(finished)) over (partition by mix_id) as share
from int_forecast_counts
group by mix_id, calendar_id
