-- One row per slice, measure and whole week since the slice's first finish, with its process-behaviour limits.
-- They lie three deviations from the centre, and the deviation is the mean move from week to week, over 1.128.
-- Counts and times are skewed, so this is done on their square and cube roots. The page does the same, in limits.js.
-- materialized: view
with weeks as (
    -- Equal stretches of up to 26 weeks have their own limits, so that a team is not held to what it was years ago.
    select
        project_key,
        team,
        week_start,
        finished,
        floor(
            (row_number() over (partition by project_key, team order by week_start) - 1)
            * ceil(count(*) over (partition by project_key, team) / 26.0)
            / count(*) over (partition by project_key, team)
        ) as stretch
    from int_trend_weeks
    where week_start >= first_week
),

medians as (
    select
        project_key,
        team,
        week_start,
        clock,
        count(*) as issues,
        percentile_disc(0.50) within group (order by business_days) as value
    from int_trend_times
    group by project_key, team, week_start, clock
    having count(*) >= 3
),

-- Chance alone moves the root of a count by a half, however alike a small team's weeks happen to look.
points as (
    select
        project_key,
        team,
        week_start,
        stretch,
        'throughput' as measure,
        finished as issues,
        cast(finished as double) as value,
        0.375 as shift,
        cast(2 as double) as root,
        0.5 as least_deviation
    from weeks
    union all
    select project_key, team, week_start, stretch, clock || '_p50', issues, value, 0, 3, 0.01
    from medians
    inner join weeks using (project_key, team, week_start)
),

moves as (
    select
        *,
        power(value + shift, 1 / root) as level,
        lag(power(value + shift, 1 / root)) over (partition by project_key, team, measure, stretch order by week_start)
            as level_before
    from points
),

stretches as (
    select
        *,
        case when count(*) over own >= 8 then avg(level) over own end as centre_level,
        greatest(avg(abs(level - level_before)) over own / 1.128, least_deviation) as deviation,
        -- The median of fewer issues than usual strays further.
        case when measure = 'throughput' then 1 else sqrt(greatest(avg(issues) over own / issues, 1)) end as widening
    from moves
    window own as (partition by project_key, team, measure, stretch)
),

limits as (
    select
        *,
        power(centre_level, root) - shift as centre,
        power(greatest(centre_level - 3 * deviation * widening, 0), root) - shift as lower_limit,
        power(centre_level + 3 * deviation * widening, root) - shift as upper_limit
    from stretches
)

select
    nullif(project_key, '') as project_key,
    nullif(team, '') as team,
    measure,
    week_start,
    issues,
    value,
    centre,
    case when centre is not null then greatest(lower_limit, 0) end as lower_limit,
    upper_limit,
    value > upper_limit or (centre is not null and value < lower_limit) as is_signal
from limits
