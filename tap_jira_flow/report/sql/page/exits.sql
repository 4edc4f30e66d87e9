-- One row per finished issue and status in which it was in progress, with its age on last leaving that status.
-- The transform's own clock takes the place of the comment below, and times these spans instead of its own.
with int_spans as (
    select
        issue as issue_id,
        status as clock,
        page as pause_index,
        calendar_id,
        cycle_began_at as began_at,
        max(stopped_at) as ended_at
    from report_visits
    where is_wip and cycle_began_at is not null
    group by all
)

select pause_index as page, issue_id as issue, clock as status, cast(round(working_ms / 60000) as int) as age_minutes
from (/* int_business_days */)
order by page, issue, status
