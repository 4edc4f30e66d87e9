-- One row per open issue that is flagged, in a blocked status, or waiting for an unfinished blocker.
-- materialized: scratch
with spells as (
    select
        spells.issue_id,
        spells.began_at,
        case when spells.is_flagged then 'flagged' end as by_flag,
        case when spells.is_in_blocked_status then 'in the status ' || issues.status end as by_status
    from fct_blocked_spells as spells
    inner join fct_issues as issues on issues.issue_id = spells.issue_id
    where spells.ended_at is null
),

waits as (
    select
        issue_id,
        min(began_at) as began_at,
        'waits for ' || coalesce(min(blocker_key), 'another issue') as by_link,
        'waits for ' || coalesce(
            min(case when blocker_project_key = project_key and blocker_team = team then blocker_key end),
            'another issue'
        ) as by_own_link,
        case when count(*) > 1 then ' and ' || cast(count(*) - 1 as text) || ' more' else '' end as more
    from flow_dependencies
    where is_waiting
    group by issue_id
)

select
    coalesce(spells.issue_id, waits.issue_id) as issue_id,
    concat_ws(', ', spells.by_flag, spells.by_status, waits.by_link || waits.more) as detail,
    concat_ws(', ', spells.by_flag, spells.by_status, waits.by_own_link || waits.more) as own_detail,
    least(spells.began_at, waits.began_at) as since
from spells
full join waits on waits.issue_id = spells.issue_id
