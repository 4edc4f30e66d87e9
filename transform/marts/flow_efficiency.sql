-- One row per issue of the cohort that has a cycle time. Empty unless the waiting statuses are named.
with waits as (
    select issue_id, sum(business_days) as business_days
    from int_business_days
    where clock = 'waiting'
    group by issue_id
)

select
    cohort.issue_id,
    cohort.issue_key,
    cohort.cycle_business_days,
    coalesce(waits.business_days, 0) as waiting_business_days,
    case
        when cohort.cycle_business_days > 0
            then greatest(1 - coalesce(waits.business_days, 0) / cohort.cycle_business_days, 0)
    end as flow_efficiency
from flow_cohort as cohort
left join waits on waits.issue_id = cohort.issue_id
where cohort.cycle_business_days is not null and exists (select 1 from param_statuses where setting = 'waiting')
