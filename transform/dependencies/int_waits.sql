-- One row per live issue and issue that is linked as its blocker, with the wait in working time since the creation.
with clocks as (
    select
        issue_id,
        pause_index,
        max(case when clock = 'before_wait' then working_ms end) as before_ms,
        max(case when clock = 'wait' then working_ms end) as waited_ms
    from int_business_days
    where clock in ('before_wait', 'wait')
    group by issue_id, pause_index
)

select
    waits.issue_id,
    waits.blocker_id,
    waits.blocker_key,
    waits.blocker_project_key,
    waits.blocker_team,
    waits.is_link_dated,
    waits.is_waiting,
    -- A link made after either issue had ended held nothing up.
    waits.is_waiting or coalesce(waits.waited_until > waits.began_at, true) as is_wait,
    waits.began_at,
    case when not waits.is_waiting then waits.waited_until end as ended_at,
    clocks.before_ms,
    clocks.waited_ms
from int_dependencies as waits
left join clocks on clocks.issue_id = waits.issue_id and clocks.pause_index = waits.wait_index
