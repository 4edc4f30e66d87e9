-- One row per epic, version or open sprint, and open issue in it: the chance that it is out of the way by their date.
with chances as (
    select
        members.kind,
        members.scope_id,
        members.issue_id,
        members.idle_weeks,
        scopes.by_day,
        steps.chance_before + (steps.chance - steps.chance_before) * days.share_of_step as chance
    from int_outlook_open_issues as members
    inner join int_outlook_scopes as scopes on scopes.kind = members.kind and scopes.scope_id = members.scope_id
    inner join int_outlook_moments as days on days.calendar_id = members.calendar_id and days.day = scopes.by_day
    inner join int_outlook_issue_steps as steps on steps.issue_id = members.issue_id and steps.to_weeks = days.to_weeks
)

select
    chances.kind,
    chances.scope_id,
    chances.issue_id,
    issues.issue_key,
    issues.status,
    cast(floor(chances.idle_weeks * 7) as int) as untouched_days,
    chances.by_day,
    chances.chance,
    row_number() over (
        partition by chances.kind, chances.scope_id order by chances.chance, chances.idle_weeks desc, chances.issue_id
    ) as risk_rank
from chances
inner join fct_issues as issues on issues.issue_id = chances.issue_id
