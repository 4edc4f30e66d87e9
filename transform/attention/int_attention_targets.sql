-- One row per open issue that has used 80% of a target's time. Of several, one that can still be met comes first.
-- materialized: scratch
with risks as (
    select
        targets.issue_id,
        case
            when targets.is_met is null
                then
                    'has used ' || cast(cast(floor(targets.used_share * 100 + 1e-9) as int) as text)
                    || '% of the time for '
            else 'is over the time for '
        end || targets.target || case when targets.is_paused then ' (paused)' else '' end as detail,
        targets.is_met is null and not targets.is_paused as is_pressing,
        -- A pause that lasts puts the moment further back. Earlier pauses are taken to have come before it.
        (targets.taken_hours - 0.8 * targets.within_hours) * 60 / (calendars.closes_minute - calendars.opens_minute)
        + case when targets.is_paused then standstills.still_business_days else 0 end as excess_days,
        row_number() over (
            partition by targets.issue_id order by targets.is_met is null desc, targets.used_share desc, targets.target
        ) as place
    from flow_targets as targets
    inner join int_standstills as standstills on standstills.issue_id = targets.issue_id
    inner join fct_issues as issues on issues.issue_id = targets.issue_id
    inner join param_calendars as calendars on calendars.calendar_id = issues.calendar_id
    where targets.is_running and targets.used_share >= 0.8
)

select issue_id, detail, is_pressing, excess_days
from risks
where place = 1
