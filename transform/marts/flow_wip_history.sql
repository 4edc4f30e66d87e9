-- One row per day and issue that had started and was still open at the day's end, as it was then. Filter it by day.
with days as (
    select
        days.day,
        -- The last day takes in what happened while the sync ran, as flow_aging_wip does.
        case
            when days.ended_at < period.synced_at then days.ended_at
            else cast('9999-01-01 00:00:00+00:00' as timestamptz)
        end as ended_at,
        coalesce(days.ended_at < period.covered_from, true) as is_incomplete
    from int_day_ends as days
    cross join int_window as period
),

board as (
    select
        days.day,
        days.ended_at,
        days.is_incomplete,
        visits.issue_id,
        visits.status,
        visits.progress = 'parked' as is_parked
    from days
    inner join fct_visits as visits
        on visits.entered_at < days.ended_at
        and coalesce(visits.progress_ended_at, cast('9999-01-01 00:00:00+00:00' as timestamptz)) >= days.ended_at
    where visits.progress is not null
),

spells as (
    select spells.issue_id, spells.began_at, spells.ended_at, spells.blocked_business_days, times.working_ms
    from fct_blocked_spells as spells
    inner join int_past_times as times
        on times.clock = 'since_block' and times.issue_id = spells.issue_id and times.pause_index = spells.spell_index
)

select
    board.day,
    issues.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    issues.issue_type,
    board.status,
    issues.started_at,
    greatest(starts.working_ms - ends.working_ms, 0) / 86400000 as age_business_days,
    board.is_parked,
    count(case when coalesce(spells.ended_at, board.ended_at) >= board.ended_at then spells.issue_id end) > 0
        as is_blocked,
    sum(least(
        greatest(coalesce(spells.working_ms - ends.working_ms, 0), 0),
        coalesce(round(spells.blocked_business_days * 86400000), 0)
    )) / 86400000 as blocked_business_days,
    board.is_incomplete
from board
inner join int_counted_issues as issues on issues.issue_id = board.issue_id
inner join int_past_times as starts on starts.clock = 'since_start' and starts.issue_id = issues.issue_id
inner join int_past_days as ends on ends.calendar_id = issues.calendar_id and ends.day = board.day
left join spells on spells.issue_id = board.issue_id and spells.began_at < board.ended_at
group by
    board.day, board.status, board.is_parked, board.is_incomplete, starts.working_ms, ends.working_ms,
    issues.issue_id, issues.issue_key, issues.project_key, issues.team, issues.issue_type, issues.started_at
