-- One row per slice and measure: the recent period beside the previous, and whether they differ by more than noise.
-- Their rates of hits must differ by more than two standard errors, as if each issue were on its own. But issues are
-- finished in batches, so they must also pass Student's test on the scatter of the weeks, whose 5% point is near
-- 2 + 3 / freedom. The page does the same for any two periods, in noise.js.
-- materialized: view
with rated as (
    select *, sum(hits) over own / sum(size) over own as rate
    from int_change_weeks
    window own as (partition by project_key, team, measure, period)
),

sides as (
    select
        project_key,
        team,
        measure,
        period,
        value,
        count(*) as weeks,
        sum(issues) as issues,
        sum(hits) as hits,
        cast(sum(size) as double) as size,
        sum(power(hits - rate * size, 2) / size) as scatter
    from rated
    group by project_key, team, measure, period, value
),

pairs as (
    select
        project_key,
        team,
        measure,
        max(case when period = 'previous' then value end) as previous_value,
        max(case when period = 'recent' then value end) as recent_value,
        cast(sum(case when period = 'previous' then issues else 0 end) as bigint) as previous_issues,
        cast(sum(case when period = 'recent' then issues else 0 end) as bigint) as recent_issues,
        count(value) = 2 and min(weeks) >= 3 and sum(hits) / sum(size) * min(size) >= 3 as is_enough,
        sum(hits) / sum(size) as rate,
        (max(hits / size) - min(hits / size)) / sqrt(sum(1 / size)) as gap,
        sum(scatter) as scatter,
        cast(nullif(sum(weeks) - count(*), 0) as double) as freedom
    from sides
    group by project_key, team, measure
)

select
    nullif(project_key, '') as project_key,
    nullif(team, '') as team,
    measure,
    previous_value,
    recent_value,
    previous_issues,
    recent_issues,
    case
        when not is_enough then 'too_few'
        when recent_value = previous_value then 'steady'
        when gap <= 2 * sqrt(case when measure = 'throughput' then rate else rate * (1 - rate) end) then 'steady'
        when gap <= (2 + 3 / freedom) * sqrt(scatter / freedom) then 'steady'
        when (recent_value > previous_value) = (measure = 'throughput') then 'better'
        else 'worse'
    end as verdict
from pairs
