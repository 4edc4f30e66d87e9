-- One row per issue of the cohort that has a cycle time, if its definitions name waiting statuses.
select
    issue_id,
    issue_key,
    cycle_business_days,
    waiting_business_days,
    case
        when cycle_business_days > 0 then greatest(1 - waiting_business_days / cycle_business_days, 0)
    end as flow_efficiency
from int_counted_issues
where is_in_cohort and waiting_business_days is not null
