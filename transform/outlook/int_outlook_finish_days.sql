-- One row per epic or version with open issues, and confidence: the first day by which what is left now has ended, 80%
-- of that has, and all has if it goes on growing. Each is null if it is over a year away.
with goals as (
    select
        curves.*,
        cast(confidence as double) / 100 as chance,
        cast(ceil(remaining * 0.8) as int) as most_issues
    from int_outlook_scope_curves as curves
    where kind <> 'sprint'
),

times as (
    select
        kind,
        scope_id,
        confidence,
        most_issues,
        min(case
            when chance_of_all_before < chance and chance_of_all >= chance
                then from_weeks
                    + (to_weeks - from_weeks) * (chance - chance_of_all_before) / (chance_of_all - chance_of_all_before)
        end) as all_weeks,
        min(case
            when most_issues < remaining and at_least_before < most_issues - 0.5 and at_least >= most_issues - 0.5
                then from_weeks
                    + (to_weeks - from_weeks) * (most_issues - 0.5 - at_least_before) / (at_least - at_least_before)
        end) as most_weeks
    from goals
    group by kind, scope_id, confidence, most_issues
),

-- Growth takes its share of the pace, and only the rest goes to what is left now.
grown as (
    select
        times.*,
        scopes.calendar_id,
        case
            when paces.added_per_week = 0 then times.all_weeks
            when paces.added_per_week < paces.issues_per_week
                then times.all_weeks / (1 - paces.added_per_week / paces.issues_per_week)
        end as grown_weeks
    from times
    inner join int_outlook_scopes as scopes on scopes.kind = times.kind and scopes.scope_id = times.scope_id
    inner join int_outlook_paces as paces on paces.kind = times.kind and paces.scope_id = times.scope_id
),

days as (
    select
        calendar_id,
        day,
        coalesce(lag(working_weeks) over (partition by calendar_id order by day), 0) as from_weeks,
        working_weeks as to_weeks
    from int_outlook_moments
    where day is not null
),

-- A time is looked for only among the days of its own week, which is many times quicker than among all.
days_by_week as (
    select days.*, unnest(generate_series(cast(floor(from_weeks) as int), cast(floor(to_weeks) as int))) as week
    from days
),

needs as (
    select
        grown.*,
        wanted.goal,
        case wanted.goal
            when 'grown' then grown_weeks when 'all' then all_weeks else least(most_weeks, all_weeks)
        end as weeks
    from grown
    cross join (select unnest(['grown', 'all', 'most']) as goal) as wanted
)

select
    needs.kind,
    needs.scope_id,
    needs.confidence,
    needs.most_issues,
    min(case when needs.goal = 'grown' then days.day end) as finish_day,
    min(case when needs.goal = 'all' then days.day end) as fixed_scope_finish_day,
    min(case when needs.goal = 'most' then days.day end) as most_finish_day
from needs
left join days_by_week as days
    on days.calendar_id = needs.calendar_id and days.week = floor(needs.weeks) and days.to_weeks >= needs.weeks
group by needs.kind, needs.scope_id, needs.confidence, needs.most_issues
