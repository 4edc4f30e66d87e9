-- One row per visit. Its business time stops where the issue's clocks do.
select
    numbers.page,
    numbers.issue,
    visits.segment_index,
    cast(visits.status as report_status) as status,
    try_cast(visits.category as report_category) as category,
    numbers.calendar_id,
    visits.entered_at,
    least(visits.exited_at, numbers.stopped_at) as stopped_at,
    cast(visits.stay_ms / 86400000 as float) as calendar_days,
    coalesce(visits.progress = 'wip', false) as is_wip,
    coalesce(visits.progress = 'parked', false) as is_parked,
    case when numbers.closed_at is not null then numbers.started_at end as cycle_began_at
from fct_visits as visits
inner join report_numbering as numbers using (issue_id)
