-- One row per live issue and issue that is linked as its blocker, with the wait's two ends.
-- What a link says of its other issue goes stale, so it is believed only of an issue beyond the scope.
-- Within the scope, all unfinished work is extracted: an issue that is missing there is done or deleted.
-- materialized: scratch
with whole_projects as (
    select project_key
    from stg_projects
    where not exists (select 1 from stg_last_sync where jql is not null)
),

pairs as (
    select
        links.issue_id,
        links.other_issue_id as blocker_id,
        max(links.other_issue_key) as blocker_key,
        max(case when strpos(links.other_issue_key, '-') > 0 then split_part(links.other_issue_key, '-', 1) end)
            as project_in_key,
        max(links.other_status_category) as blocker_category,
        min(links.description) as link,
        min(links.linked_at) as linked_at
    from jira_issue_links as links
    inner join int_blocking_links as kinds on kinds.link_type = links.link_type and kinds.direction = links.direction
    group by links.issue_id, links.other_issue_id
),

described as (
    select
        pairs.issue_id,
        pairs.blocker_id,
        pairs.blocker_key,
        pairs.link,
        pairs.linked_at,
        coalesce(blockers.project_key, pairs.project_in_key) as blocker_project_key,
        coalesce(blockers.team, related.team, 'No team') as blocker_team,
        blockers.status as blocker_status,
        coalesce(blockers.created, related.created) as blocker_created,
        case when blockers.issue_id is null then related.closed_at else blockers.ended_at end as blocker_ended_at,
        case
            when blockers.issue_id is not null then blockers.ended_at is null
            else whole_projects.project_key is null and coalesce(pairs.blocker_category, '') <> 'done'
        end as is_blocker_open
    from pairs
    left join int_finishes as blockers on blockers.issue_id = pairs.blocker_id
    left join stg_related_issues as related on related.id = pairs.blocker_id and blockers.issue_id is null
    left join whole_projects on whole_projects.project_key = pairs.project_in_key
),

dated as (
    select
        described.*,
        issues.calendar_id,
        issues.created,
        issues.ended_at is null and described.is_blocker_open as is_waiting,
        greatest(issues.created, coalesce(described.linked_at, described.blocker_created, issues.created)) as began_at,
        coalesce(issues.ended_at, period.synced_at) as open_until
    from described
    inner join int_finishes as issues on issues.issue_id = described.issue_id
    cross join int_window as period
)

select
    issue_id,
    calendar_id,
    created,
    row_number() over (partition by issue_id order by blocker_id) - 1 as wait_index,
    blocker_id,
    blocker_key,
    blocker_project_key,
    blocker_team,
    blocker_status,
    link,
    linked_at is not null as is_link_dated,
    is_waiting,
    began_at,
    -- Null if the blocker is finished and nothing says when.
    case
        when is_blocker_open or open_until <= began_at then greatest(began_at, open_until)
        when blocker_ended_at is not null then greatest(began_at, least(open_until, blocker_ended_at))
    end as waited_until
from dated
