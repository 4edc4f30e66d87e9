-- One row if most of the cohort has no cycle time, and else one for each of the largest projects of which that is so.
-- severity: note
with counted as (
    select
        project_key,
        count(*) as resolved,
        count(cycle_business_days) as started,
        percentile_disc(0.85) within group (order by lead_business_days) as lead_p85
    from int_counted_issues
    where is_in_cohort
    group by rollup (project_key)
),

-- The report applies this rule to any slice, in facts/clocks.js.
mostly_untimed as (
    select
        project_key,
        resolved,
        lead_p85,
        cast(started as text) || ' of ' || cast(resolved as text) || ' finished issues' as timed
    from counted
    where 2 * started < resolved
),

projects as (
    select mostly_untimed.*, row_number() over (order by resolved desc, project_key) <= 3 as is_named
    from mostly_untimed
    where not exists (select 1 from mostly_untimed as site where site.project_key is null)
)

select
    'Go by lead time: most issues never entered a Started status, so cycle time covers ' || timed || '.' as message
from mostly_untimed
where project_key is null

union all

select
    'Go by lead time in ' || project_key
    || case
        when resolved >= 7 then ' (85% within ' || cast(cast(lead_p85 as decimal(12, 1)) as text) || ' business days)'
        else ''
    end
    || ': most issues there never entered a Started status, so cycle time covers ' || timed || '.'
    as message
from projects
where is_named

union all

select
    'The same goes for ' || cast(count(*) as text) || ' more of the projects. See started and resolved in flow_summary.'
    as message
from projects
where not is_named
having count(*) > 0
