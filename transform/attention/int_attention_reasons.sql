-- One row per open issue and reason for which it needs attention, in words.
-- `is_pressing` marks a reason that does not grow old: a target that can still be met, or a date within four weeks.
with figures as (
    select
        issue_id,
        overdue_basis,
        cast(cast(still_business_days as decimal(12, 1)) as text) as still,
        -- Quick work needs a second digit.
        case
            when overdue_after_business_days < 1 then cast(cast(age_business_days as decimal(12, 2)) as text)
            else cast(cast(age_business_days as decimal(12, 1)) as text)
        end as age,
        case
            when overdue_after_business_days < 1 then cast(cast(overdue_after_business_days as decimal(12, 2)) as text)
            else cast(cast(overdue_after_business_days as decimal(12, 1)) as text)
        end as usual
    from flow_aging_wip
),

overruns as (
    select
        overruns.issue_id,
        overruns.reason,
        overruns.since,
        case overruns.reason
            when 'target' then targets.detail
            when 'stalled' then 'no change of status for ' || figures.still || ' business days'
            else
                figures.age || ' business days old; its ' || figures.overdue_basis
                || ' finishes 85% within ' || figures.usual
        end as detail,
        coalesce(targets.is_pressing, false) as is_pressing
    from int_overruns as overruns
    left join figures on figures.issue_id = overruns.issue_id
    left join int_attention_targets as targets on targets.issue_id = overruns.issue_id and overruns.reason = 'target'
)

select issue_id, reason, detail, detail as own_detail, since, is_pressing
from overruns
union all
select issue_id, 'blocked', detail, own_detail, since, false
from int_attention_blocks
union all
select issue_id, 'release', detail, own_detail, cast(null as timestamptz), is_near
from int_attention_releases
