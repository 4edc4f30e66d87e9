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

stays as (
    select
        issues.issue_id,
        issues.project_key,
        issues.calendar_id,
        issues.issue_type,
        issues.dropped_by is not null as is_dropped,
        epoch_ms(issues.ended_at) as ended_ms,
        visits.status,
        coalesce(visits.category = 'indeterminate' or visits.progress = 'wip', false) as is_working,
        epoch_ms(visits.entered_at) as entered_ms,
        epoch_ms(least(visits.exited_at, issues.ended_at)) as exited_ms,
        -- Any number of its own will do, and every engine has this one. The prime scatters round times.
        epoch_ms(issues.created) % 9973 as turn,
        turns.every_weeks
    from fct_visits as visits
    inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
    inner join turns on turns.project_key = issues.project_key
    where coalesce(visits.category, '') <> 'done'
),

-- Most visits see no Monday, and are cheaper to leave out than to join.
long_stays as (
    select stays.*
    from stays
    inner join int_outlook_mondays as anchor on anchor.weeks_ago = 1
    where stays.exited_ms is null
        or floor((stays.exited_ms - 1 - anchor.taken_ms) / 604800000)
        > floor((stays.entered_ms - anchor.taken_ms) / 604800000)
),

seen as (
    select
        stays.*,
        mondays.weeks_ago,
        mondays.taken_ms,
        mondays.is_origin,
        (stays.turn + mondays.weeks_ago) % stays.every_weeks = 0 as is_learnt_from
    from long_stays as stays
    inner join int_outlook_mondays as mondays
        on mondays.taken_ms > stays.entered_ms and mondays.taken_ms < coalesce(stays.exited_ms, 9000000000000)
    where mondays.weeks_ago > 0
    union all
    -- An issue that changed during the last sync is open, or not, as it was last read.
    select stays.*, sync.weeks_ago, sync.taken_ms, true, false
    from stays
    inner join int_outlook_mondays as sync on sync.weeks_ago = 0
    where stays.exited_ms is null
)

select
    weeks_ago,
    taken_ms,
    is_origin,
    is_learnt_from,
    issue_id,
    project_key,
    calendar_id,
    issue_type,
    coalesce(status, '') as status,
    is_working,
    cast(greatest(taken_ms - entered_ms, 0) as double) / 604800000 as idle_weeks,
    cast(ended_ms - taken_ms as double) / 604800000 as weeks_to_end,
    is_dropped
from seen
where is_origin or is_learnt_from
