-- One row per target and issue that it applies to, with its times in whole milliseconds of working hours.
with times as (
    select
        issue_id,
        clock,
        sum(case when pause_index = 0 then office_ms else 0 end) as whole_ms,
        sum(case when pause_index > 0 then office_ms else 0 end) as paused_ms
    from int_business_days
    where clock like 'target %'
    group by issue_id, clock
),

timed as (
    select
        clocks.target_id,
        clocks.issue_id,
        clocks.began_at,
        clocks.ended_at,
        clocks.began_at is not null and clocks.ended_at is null as is_running,
        clocks.began_at is not null and clocks.ended_at is null and pauses.issue_id is not null as is_paused,
        cast(round(
            (targets.within_days * (calendars.closes_minute - calendars.opens_minute) + targets.within_minutes) * 60000
        ) as bigint) as within_ms,
        cast(times.whole_ms - least(times.paused_ms, times.whole_ms) as bigint) as taken_ms,
        cast(times.paused_ms as bigint) as paused_ms
    from int_target_clocks as clocks
    inner join param_targets as targets on targets.target_id = clocks.target_id
    inner join param_calendars as calendars on calendars.calendar_id = clocks.calendar_id
    left join times on times.issue_id = clocks.issue_id and times.clock = clocks.span_clock
    left join int_target_pauses as pauses
        on pauses.target_id = clocks.target_id and pauses.issue_id = clocks.issue_id and pauses.exited_at is null
)

select
    target_id,
    issue_id,
    began_at,
    ended_at,
    is_running,
    is_paused,
    within_ms,
    taken_ms,
    paused_ms,
    case when taken_ms > within_ms then false when ended_at is not null then true end as is_met
from timed
