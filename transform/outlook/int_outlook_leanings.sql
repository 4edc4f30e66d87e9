-- One row per origin, project, status, issue type and whether blocked: how much faster than the learnt rates such issues
-- end, and the share of their endings that are dropped work. The steps are as in int_outlook_rates.
-- materialized: scratch
with known_or_needed as (
    select origin, project_key, status, issue_type, is_working, is_blocked, ended, dropped, expected
    from int_outlook_results
    union all
    select weeks_ago, project_key, status, issue_type, is_working, is_blocked, 0, 0, 0
    from int_outlook_traits
    where is_origin
),

alike as (
    select
        origin,
        project_key,
        status,
        issue_type,
        is_working,
        is_blocked,
        sum(ended) as ended,
        cast(sum(dropped) as double) as dropped,
        sum(expected) as expected
    from known_or_needed
    group by origin, project_key, status, issue_type, is_working, is_blocked
),

by_blocking as (
    select
        alike.*,
        (10 + sum(ended) over peers) / (10 + sum(expected) over peers) as blocked_factor,
        sum(dropped) over peers / (10 + sum(ended) over peers) as site_dropped_share
    from alike
    window peers as (partition by origin, is_working, is_blocked)
),

by_status as (
    select
        by_blocking.*,
        blocked_factor * (20 + sum(ended) over peers) / (20 + sum(expected * blocked_factor) over peers)
            as status_factor,
        (20 * site_dropped_share + sum(dropped) over peers) / (20 + sum(ended) over peers) as dropped_share
    from by_blocking
    window peers as (partition by origin, project_key, status)
)

select
    origin,
    project_key,
    status,
    issue_type,
    is_working,
    is_blocked,
    dropped_share,
    status_factor * (40 + sum(ended) over peers) / (40 + sum(expected * status_factor) over peers) as factor
from by_status
window peers as (partition by origin, project_key, issue_type)
