-- One row per case, with the traits by which it is like others, and the rate that a new site assumes for it.
-- Cases of one `likeness` share a project, status, plan and band of idleness.
-- By default an issue's weekly rate of ending is `default_rate` / (`idle_weeks` + 2): the longer it has stood still,
-- the slower it is.
-- materialized: scratch
with scopes as (
    select weeks_ago, issue_id, max(finished_per_open) as finished_per_open, min(kind || scope_id) as scope
    from int_outlook_members
    group by weeks_ago, issue_id
),

-- Sprints are planned during a Monday, so it is the sprint at that day's end that counts.
sprints as (
    select cases.weeks_ago, cases.issue_id, min(epoch_ms(sprints.planned_end_at) - cases.taken_ms) as left_ms
    from int_outlook_cases as cases
    inner join int_sprint_stays as stays on stays.issue_id = cases.issue_id
    inner join int_sprints as sprints on sprints.sprint_id = stays.sprint_id
    where case
            when cases.weeks_ago = 0 then sprints.state = 'active' and stays.valid_to is null
            else cases.taken_ms + 86400000
                between epoch_ms(stays.valid_from) and epoch_ms(coalesce(stays.valid_to, sprints.ended_at))
        end
    group by cases.weeks_ago, cases.issue_id
),

blocked as (
    select distinct cases.weeks_ago, cases.issue_id
    from int_outlook_cases as cases
    inner join fct_blocked_spells as spells on spells.issue_id = cases.issue_id
    where case
            when cases.weeks_ago = 0 then spells.ended_at is null
            else epoch_ms(spells.began_at) < cases.taken_ms
                and coalesce(epoch_ms(spells.ended_at) >= cases.taken_ms, true)
        end
),

traits as (
    select
        cases.*,
        coalesce(scopes.scope, '') as scope,
        blocked.issue_id is not null as is_blocked,
        case
            when cases.idle_weeks < 1 then 0
            when cases.idle_weeks < 4 then 1
            when cases.idle_weeks < 13 then 2
            when cases.idle_weeks < 52 then 3
            else 4
        end as idle_band,
        case
            when sprints.left_ms <= 8 * 86400000 then 'ending sprint'
            when sprints.issue_id is not null then 'sprint'
            when scopes.issue_id is null then 'none'
            when scopes.finished_per_open = 0 then 'still'
            when scopes.finished_per_open < 0.2 then 'slow'
            when scopes.finished_per_open < 0.6 then 'moving'
            when scopes.finished_per_open < 2 then 'fast'
            else 'nearly done'
        end as plan
    from int_outlook_cases as cases
    left join scopes on scopes.weeks_ago = cases.weeks_ago and scopes.issue_id = cases.issue_id
    left join sprints on sprints.weeks_ago = cases.weeks_ago and sprints.issue_id = cases.issue_id
    left join blocked on blocked.weeks_ago = cases.weeks_ago and blocked.issue_id = cases.issue_id
)

select
    traits.*,
    cast(dense_rank() over (order by project_key, status, is_working, plan, idle_band) as int) as likeness,
    cast(case when is_working then 1.15 else 0.3 end as double) * case plan
        when 'none' then 0.8
        when 'still' then 0.8
        when 'slow' then 1
        when 'moving' then 1.3
        when 'fast' then 1.6
        when 'nearly done' then 2
        else 3
    end as default_rate
from traits
