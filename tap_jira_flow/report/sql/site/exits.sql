-- One row per finished issue and status in which it was in progress, with its age on last leaving that status.
-- The transform's own clock takes the place of the comment below, and times these spans instead of its own.
with int_spans as (
    select
        numbers.issue as issue_id,
        cast(visits.status as report_status) as clock,
        0 as pause_index,
        issues.calendar_id,
        issues.started_at as began_at,
        max(visits.progress_ended_at) as ended_at
    from fct_visits as visits
    inner join fct_issues as issues using (issue_id)
    inner join report_numbering as numbers using (issue_id)
    where visits.progress = 'wip' and issues.closed_at is not null
    group by all
)

select issue_id as issue, clock as status, cast(round(working_ms / 60000) as int) as age_minutes
from (/* int_business_days */)
order by issue, status
