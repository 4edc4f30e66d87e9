-- One row per epic, version or open sprint with open issues: how many of them, and whether all, end by its date.
-- A date that has passed has no chance. Sums are rounded up from just under a half, so that no engine meets a tie.
-- materialized: view
with expected as (
    select kind, scope_id, sum(chance) as issues, min(chance) as least_chance
    from flow_issue_outlook
    group by kind, scope_id
),

chances as (
    select
        scopes.*,
        curves.chance_of_all_before + (curves.chance_of_all - curves.chance_of_all_before) * days.share_of_step
            as chance_of_all
    from int_outlook_scopes as scopes
    inner join int_outlook_moments as days on days.calendar_id = scopes.calendar_id and days.day = scopes.by_day
    inner join int_outlook_scope_curves as curves
        on curves.kind = scopes.kind and curves.scope_id = scopes.scope_id and curves.to_weeks = days.to_weeks
    where curves.confidence = 50
)

select
    chances.*,
    case
        when chances.is_due_ahead then least(chances.chance_of_all, expected.least_chance)
        when not chances.is_due_ahead then 0
    end as chance_by_due_day,
    case
        when chances.is_due_ahead then floor(expected.issues * 1000000 + 0.50001) / 1000000
        when not chances.is_due_ahead then 0
    end as expected_by_due_day
from chances
inner join expected on expected.kind = chances.kind and expected.scope_id = chances.scope_id
