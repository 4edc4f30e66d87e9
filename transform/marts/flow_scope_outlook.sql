-- One row per epic or version with open issues: whether it will make its date, and when it will be done.
with names as (
    select 'epic' as kind, epic_key as scope_id, epic_key as name, summary, project_key, is_done as is_closed
    from flow_epics
    union all
    select 'version', version_id, version, null, project_key, is_released
    from flow_versions
),

days as (
    select
        kind,
        scope_id,
        most_issues,
        min(case when confidence = 50 then fixed_scope_finish_day end) as likely_day,
        min(case when confidence = 85 then fixed_scope_finish_day end) as safe_day,
        min(case when confidence = 50 then most_finish_day end) as most_day
    from int_outlook_finish_days
    group by kind, scope_id, most_issues
),

expected as (
    select
        members.kind,
        members.scope_id,
        sum(case when chances.weeks = 4 then chances.chance_ended end) as in_4_weeks,
        sum(case when chances.weeks = 12 then chances.chance_ended end) as in_12_weeks
    from int_outlook_open_issues as members
    inner join flow_issue_forecast as chances on chances.issue_id = members.issue_id
    where chances.weeks in (4, 12)
    group by members.kind, members.scope_id
),

scopes as (
    select
        scopes.*,
        paces.done,
        paces.added_per_week,
        paces.issues_per_week > 0 or scopes.idle_weeks <= 8 as is_active
    from int_outlook_by_dates as scopes
    inner join int_outlook_paces as paces on paces.kind = scopes.kind and paces.scope_id = scopes.scope_id
)

select
    scopes.kind,
    scopes.scope_id,
    names.name,
    names.summary,
    names.project_key,
    scopes.done,
    scopes.remaining,
    scopes.added_per_week,
    scopes.is_active,
    scopes.due_day,
    scopes.chance_by_due_day,
    scopes.expected_by_due_day,
    days.likely_day,
    days.safe_day,
    days.most_issues,
    days.most_day,
    floor(expected.in_4_weeks * 1000000 + 0.50001) / 1000000 as expected_in_4_weeks,
    floor(expected.in_12_weeks * 1000000 + 0.50001) / 1000000 as expected_in_12_weeks,
    case when days.safe_day is null then 'Work like this too often stays open for over a year.' end as reason,
    -- First what has a date that someone still works towards, then other live work, then what is closed or abandoned.
    row_number() over (
        order by
            case
                when names.is_closed then 4
                when scopes.is_active and scopes.due_day is not null then 0
                when scopes.is_due_ahead then 1
                when scopes.is_active then 2
                else 3
            end,
            coalesce(scopes.chance_by_due_day, scopes.chance_of_all),
            scopes.due_day nulls last,
            scopes.remaining desc,
            scopes.kind,
            scopes.scope_id
    ) as risk_rank
from scopes
inner join days on days.kind = scopes.kind and days.scope_id = scopes.scope_id
inner join expected on expected.kind = scopes.kind and expected.scope_id = scopes.scope_id
left join names on names.kind = scopes.kind and names.scope_id = scopes.scope_id
