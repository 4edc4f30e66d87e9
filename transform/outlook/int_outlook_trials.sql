-- One row per case that is learnt from, and span that it reached and that is over: whether the issue ended in it, and
-- the default `hazard` over the span's working time. A hazard h is a chance of 1 - exp(-h).
-- materialized: scratch
with spans as (
    select distinct span_from, span_to from int_outlook_steps
),

working_shares as (
    select
        weeks.calendar_id,
        mondays.weeks_ago,
        spans.span_from,
        spans.span_to,
        avg(weeks.working_weeks) as working_share
    from int_outlook_mondays as mondays
    inner join spans on spans.span_to <= mondays.weeks_ago
    inner join int_forecast_weeks as weeks
        on weeks.weeks_ago > mondays.weeks_ago - spans.span_to
        and weeks.weeks_ago <= mondays.weeks_ago - spans.span_from
    group by weeks.calendar_id, mondays.weeks_ago, spans.span_from, spans.span_to
)

select
    cases.weeks_ago,
    cases.project_key,
    cases.scope,
    cases.issue_type,
    cases.is_working,
    cases.is_blocked,
    cases.likeness,
    spans.span_to,
    cases.weeks_ago - spans.span_to as over_weeks_ago,
    case when cases.weeks_to_end <= spans.span_to then 1 else 0 end as ended,
    case when cases.weeks_to_end <= spans.span_to and cases.is_dropped then 1 else 0 end as dropped,
    cases.default_rate
    * ln((cases.idle_weeks + 2 + spans.span_to) / (cases.idle_weeks + 2 + spans.span_from))
    * spans.working_share as hazard
from int_outlook_traits as cases
inner join working_shares as spans on spans.calendar_id = cases.calendar_id and spans.weeks_ago = cases.weeks_ago
where cases.is_learnt_from and coalesce(cases.weeks_to_end, 99) > spans.span_from and spans.working_share > 0
