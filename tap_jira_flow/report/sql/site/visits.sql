-- One row per visit, in order. It lasts until the issue's next, and its progress until then or until the issue closes.
-- The category is the visit's own, since one name may be a done status in one project and not in another.
-- Its business time stops where the issue's clocks do. The transform's own clock takes the place of the comment below.
with cut as (
    select
        numbers.issue as issue_id,
        0 as clock,
        visits.segment_index as pause_index,
        issues.calendar_id,
        visits.entered_at as began_at,
        least(visits.exited_at, coalesce(issues.closed_at, issues.ended_at, period.synced_at)) as ended_at
    from fct_visits as visits
    inner join fct_issues as issues using (issue_id)
    inner join report_numbering as numbers using (issue_id)
    cross join int_window as period
),

int_spans as (
    select * from cut where ended_at > began_at
)

select
    numbers.issue,
    cast(visits.status as report_status) as status,
    try_cast(visits.category as report_category) as category,
    to_the_second(visits.entered_at) as entered_at,
    cast(visits.stay_ms / 86400000 as float) as calendar_days,
    cast(round(timed.working_ms / 60000) as int) as business_minutes,
    coalesce(visits.progress = 'wip', false) as is_wip,
    coalesce(visits.progress = 'parked', false) as is_parked
from fct_visits as visits
inner join report_numbering as numbers using (issue_id)
left join (/* int_business_days */) as timed
    on timed.issue_id = numbers.issue and timed.pause_index = visits.segment_index
order by numbers.issue, visits.segment_index
