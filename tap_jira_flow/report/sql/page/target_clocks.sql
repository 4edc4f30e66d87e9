-- One row per target and issue whose clock has begun.
select
    numbers.page,
    numbers.issue,
    times.target_id as target,
    epoch_ms(times.ended_at) as ended_at,
    times.within_ms,
    times.taken_ms,
    times.is_paused,
    not times.is_met as is_missed
from int_target_times as times
inner join report_numbering as numbers using (issue_id)
where times.began_at is not null
order by numbers.page, numbers.issue, times.target_id
