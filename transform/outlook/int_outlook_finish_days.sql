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
)

select
    grown.kind,
    grown.scope_id,
    grown.confidence,
    grown.most_issues,
    min(case when days.working_weeks >= grown.grown_weeks then days.day end) as finish_day,
    min(case when days.working_weeks >= grown.all_weeks then days.day end) as fixed_scope_finish_day,
    min(case when days.working_weeks >= least(grown.most_weeks, grown.all_weeks) then days.day end) as most_finish_day
from grown
inner join int_outlook_moments as days on days.calendar_id = grown.calendar_id and days.day is not null
group by grown.kind, grown.scope_id, grown.confidence, grown.most_issues
