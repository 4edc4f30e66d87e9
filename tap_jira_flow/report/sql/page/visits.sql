-- One row per visit, in order. It lasts until the issue's next, and its progress until then or until the issue closes.
-- The category is the visit's own, since one name may be a done status in one project and not in another.
-- The transform's own clock takes the place of the comment below, and times these spans instead of its own.
with int_spans as (
    select rowid as issue_id, 0 as clock, 0 as pause_index, calendar_id, entered_at as began_at, stopped_at as ended_at
    from report_visits
    where stopped_at > entered_at
)

select
    visits.page,
    visits.issue,
    visits.status,
    visits.category,
    to_the_second(visits.entered_at) as entered_at,
    visits.calendar_days,
    cast(round(timed.working_ms / 60000) as int) as business_minutes,
    visits.is_wip,
    visits.is_parked
from report_visits as visits
left join (/* int_business_days */) as timed on timed.issue_id = visits.rowid
order by visits.page, visits.issue, visits.segment_index
