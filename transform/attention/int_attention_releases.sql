-- One row per open issue with under an even chance of a date in the next 26 weeks: the nearest such epic or version.
-- materialized: scratch
with risks as (
    select
        outlook.issue_id,
        outlook.by_day,
        outlook.by_day <= days.today + 28 as is_near,
        case
            when outlook.chance < 0.05 then 'under 5'
            else cast(cast(floor(outlook.chance * 100 + 0.5) as int) as text)
        end || '% chance of making ' as chance,
        outlook.kind,
        outlook.kind || ' ' || coalesce(versions.version, outlook.scope_id) as name,
        row_number() over (
            partition by outlook.issue_id order by outlook.by_day, outlook.kind desc, outlook.scope_id
        ) as place
    from flow_issue_outlook as outlook
    inner join int_outlook_scopes as scopes on scopes.kind = outlook.kind and scopes.scope_id = outlook.scope_id
    left join flow_versions as versions on outlook.kind = 'version' and versions.version_id = outlook.scope_id
    cross join (select min(day) as today from int_outlook_moments) as days
    where outlook.kind in ('epic', 'version')
        and scopes.is_due_ahead
        and scopes.due_day <= days.today + 26 * 7
        and outlook.chance < 0.5
        and versions.is_released is not true
)

select
    issue_id,
    chance || name || ' by ' || cast(by_day as text) as detail,
    -- The epic, and so its date, may be another team's.
    chance || name || case when kind = 'version' then ' by ' || cast(by_day as text) else '' end as own_detail,
    is_near
from risks
where place = 1
