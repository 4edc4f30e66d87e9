-- One row per origin and project: how far its real rates swing about the learnt ones, as a variance of their ratio.
-- It is what chance alone does not explain of the next four weeks, for the issues of one epic or version on one Monday.
-- materialized: scratch
with months as (
    select
        results.origin,
        results.project_key,
        sum(results.ended) as ended,
        sum(1 - power(1 - results.expected, leanings.factor)) as expected
    from int_outlook_results as results
    inner join int_outlook_leanings as leanings
        on leanings.origin = results.origin
        and leanings.project_key = results.project_key
        and leanings.issue_type = results.issue_type
        and leanings.is_working = results.is_working
        and leanings.is_blocked = results.is_blocked
    group by results.origin, results.project_key, results.scope, results.weeks_ago
    union all
    select distinct weeks_ago, project_key, 0, 0
    from int_outlook_traits
    where is_origin
),

projects as (
    select origin, project_key, sum(power(ended - expected, 2) - ended) as excess, sum(expected * expected) as weight
    from months
    group by origin, project_key
),

with_site as (
    select projects.*, sum(excess) over site / (20 + sum(weight) over site) as site_variance
    from projects
    window site as (partition by origin)
)

-- Few Mondays cannot show how much a site swings, so a new one is taken to swing widely.
select
    origin,
    project_key,
    least(greatest((excess + 50 * site_variance) / (weight + 50), 0), 2)
    + cast(3 as double) / (3 + (select max(weeks_ago) from int_outlook_mondays) - origin) as variance
from with_site
