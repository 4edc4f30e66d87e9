-- One row per Monday and issue that was open then: where it stood, and how long it went on to take.
-- A large site has more than it needs to learn from. So a project with over its share of 1,000 open issues gives each
-- on every few Mondays only, in turns.
-- materialized: scratch
with sizes as (
    select project_key, count(case when ended_at is null then 1 end) as open_issues
    from int_counted_issues
    group by project_key
),

turns as (
    select project_key, 1 + cast(floor(open_issues / greatest(1000 / count(*) over (), 5)) as int) as every_weeks
    from sizes
),

-- An issue that changed during the last sync is open, or not, as it was last read. So that sync looks from far ahead.
mondays as (
    select *, case when weeks_ago = 0 then 8999999999999 else taken_ms end as seen_ms
    from int_outlook_mondays
),

looks as (
    select mondays.*, seats.*, mondays.weeks_ago > 0 and (seat + mondays.weeks_ago) % every_weeks = 0 as is_learnt_from
    from (select turns.*, unnest(generate_series(0, every_weeks - 1)) as seat from turns) as seats
    cross join mondays
),

-- Any number of its own will do, and every engine has this one. The prime scatters round times.
issues as (
    select issues.*, abs(epoch_ms(issues.created)) % 9973 % turns.every_weeks as seat
    from int_counted_issues as issues
    inner join turns on turns.project_key = issues.project_key
),

cases as materialized (
    select
        looks.weeks_ago,
        looks.taken_ms,
        looks.seen_ms,
        looks.is_origin,
        looks.is_learnt_from,
        issues.issue_id,
        issues.project_key,
        issues.calendar_id,
        issues.issue_type,
        issues.dropped_by is not null as is_dropped,
        epoch_ms(issues.ended_at) as ended_ms
    from issues
    inner join looks on looks.project_key = issues.project_key and looks.seat = issues.seat
    where (looks.is_origin or looks.is_learnt_from)
        and looks.seen_ms > epoch_ms(issues.created)
        and looks.seen_ms < coalesce(epoch_ms(issues.ended_at), 9000000000000)
)

select
    cases.weeks_ago,
    cases.taken_ms,
    cases.is_origin,
    cases.is_learnt_from,
    cases.issue_id,
    cases.project_key,
    cases.calendar_id,
    cases.issue_type,
    coalesce(visits.status, '') as status,
    coalesce(visits.category = 'indeterminate' or visits.progress = 'wip', false) as is_working,
    cast(greatest(cases.taken_ms - epoch_ms(visits.entered_at), 0) as double) / 604800000 as idle_weeks,
    cast(cases.ended_ms - cases.taken_ms as double) / 604800000 as weeks_to_end,
    cases.is_dropped
from cases
inner join fct_visits as visits on visits.issue_id = cases.issue_id
where coalesce(visits.category, '') <> 'done'
    and cases.seen_ms > epoch_ms(visits.entered_at)
    and cases.seen_ms < coalesce(epoch_ms(visits.exited_at), 9000000000000)
