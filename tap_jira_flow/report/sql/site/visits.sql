-- One row per visit, in order. It lasts until the issue's next, and its progress until then or until the issue closes.
-- The category is the visit's own, since one name may be a done status in one project and not in another.
select
    numbers.issue,
    cast(visits.status as report_status) as status,
    try_cast(visits.category as report_category) as category,
    to_the_second(visits.entered_at) as entered_at,
    cast(visits.stay_ms / 86400000 as float) as calendar_days,
    coalesce(visits.progress = 'wip', false) as is_wip,
    coalesce(visits.progress = 'parked', false) as is_parked
from fct_visits as visits
inner join report_numbering as numbers using (issue_id)
order by numbers.issue, visits.segment_index
