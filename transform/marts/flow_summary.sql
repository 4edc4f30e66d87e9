-- One row per value of each breakdown of the cohort. percentile_disc is the nearest rank.
-- Means add whole milliseconds, so that the order of the rows cannot change their last digit.
with breakdowns as (
    select unnest(['all', 'week', 'month', 'project', 'issue_type']) as breakdown
),

-- Started coverage takes in open work too, which has no week or month.
measured as (
    select project_key, issue_type, closed_week, closed_month, started_coverage, lead_business_days, cycle_business_days
    from flow_cohort
    union all
    select project_key, issue_type, null, null, started_coverage, null, null
    from int_counted_issues
    where ended_at is null
),

labelled as (
    select
        breakdowns.breakdown,
        case breakdowns.breakdown
            when 'week' then cast(measured.closed_week as text)
            when 'month' then cast(measured.closed_month as text)
            when 'project' then measured.project_key
            when 'issue_type' then measured.issue_type
            else 'all'
        end as value,
        measured.started_coverage,
        measured.lead_business_days,
        measured.cycle_business_days
    from breakdowns
    left join measured on true
)

select
    breakdown,
    value,
    count(lead_business_days) as resolved,
    count(cycle_business_days) as started,
    count(started_coverage) as were_in_progress,
    avg(started_coverage) as started_coverage,
    avg(round(lead_business_days * 86400000)) / 86400000 as lead_mean_business_days,
    percentile_disc(0.50) within group (order by lead_business_days) as lead_p50_business_days,
    percentile_disc(0.70) within group (order by lead_business_days) as lead_p70_business_days,
    percentile_disc(0.85) within group (order by lead_business_days) as lead_p85_business_days,
    percentile_disc(0.95) within group (order by lead_business_days) as lead_p95_business_days,
    avg(round(cycle_business_days * 86400000)) / 86400000 as cycle_mean_business_days,
    percentile_disc(0.50) within group (order by cycle_business_days) as cycle_p50_business_days,
    percentile_disc(0.70) within group (order by cycle_business_days) as cycle_p70_business_days,
    percentile_disc(0.85) within group (order by cycle_business_days) as cycle_p85_business_days,
    percentile_disc(0.95) within group (order by cycle_business_days) as cycle_p95_business_days
from labelled
group by breakdown, value
having breakdown = 'all' or count(lead_business_days) > 0
