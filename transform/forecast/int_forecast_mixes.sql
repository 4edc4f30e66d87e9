-- One row per mix of calendars and calendar in it, with its share of the finished issues.
-- A holiday of those who finish a third of a slice's issues takes a third of that day from the slice.
select
    subjects.mix_id,
    counts.calendar_id,
    cast(sum(counts.finished) as double) / sum(sum(counts.finished)) over (partition by subjects.mix_id) as share
from int_forecast_counts as counts
inner join int_forecast_subjects as subjects on subjects.subject_id = counts.subject_id
where counts.weeks_ago is not null and counts.finished > 0
group by subjects.mix_id, counts.calendar_id
