-- One row per clock, whole number of business days, project, team and issue type. Bucket n holds times in (n - 1, n].
with timed as (
    select
        clocks.clock,
        case when clocks.clock = 'lead' then cohort.lead_business_days else cohort.cycle_business_days end as days,
        cohort.project_key,
        cohort.team,
        cohort.issue_type
    from flow_cohort as cohort
    cross join (select unnest(['lead', 'cycle']) as clock) as clocks
),

bucketed as (
    select timed.*, cast(greatest(ceil(days), 1) as int) as up_to_business_days
    from timed
    where days is not null
)

select clock, up_to_business_days, project_key, team, issue_type, count(*) as issues
from bucketed
group by clock, up_to_business_days, project_key, team, issue_type
