-- One row per open issue and limit in business time that it has passed, with the day on which it did.
-- materialized: scratch
with overruns as (
    select issue_id, 'overdue' as reason, age_business_days - overdue_after_business_days as excess_days
    from flow_aging_wip
    where is_overdue

    union all

    select
        aging.issue_id,
        'stalled' as reason,
        aging.still_business_days - definitions.stalled_after_days as excess_days
    from flow_aging_wip as aging
    inner join fct_issues as issues on issues.issue_id = aging.issue_id
    inner join param_definitions as definitions on definitions.override = issues.override
    where not aging.is_parked and aging.still_business_days >= definitions.stalled_after_days

    union all

    select issue_id, 'target' as reason, excess_days
    from int_attention_targets
),

-- Stacked with the days' ends and ordered back from the last sync, each overrun follows the day on which it began.
stacked as (
    select
        overruns.issue_id,
        overruns.reason,
        issues.calendar_id,
        round(overruns.excess_days * 86400000) as working_ms,
        cast(null as timestamptz) as began_at
    from overruns
    inner join fct_issues as issues on issues.issue_id = overruns.issue_id
    union all
    select null, null, calendar_id, working_ms, began_at
    from int_past_days
),

dated as (
    select issue_id, reason, min(began_at) over (partition by calendar_id order by working_ms) as since
    from stacked
)

select issue_id, reason, since
from dated
where issue_id is not null
