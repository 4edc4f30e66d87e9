-- One row per origin, project, issue type, and whether working and blocked: how much faster than the learnt rates
-- such issues end, and the share of their endings that are dropped work. The steps are as in int_outlook_rates.
-- materialized: scratch
with known_or_needed as (
    select origin, project_key, issue_type, is_working, is_blocked, ended, dropped, expected
    from int_outlook_results
    union all
    select weeks_ago, project_key, issue_type, is_working, is_blocked, 0, 0, 0
    from int_outlook_traits
    where is_origin
),

alike as (
    select
        origin,
        project_key,
        issue_type,
        is_working,
        is_blocked,
        sum(ended) as ended,
        cast(sum(dropped) as double) as dropped,
        sum(expected) as expected
    from known_or_needed
    group by origin, project_key, issue_type, is_working, is_blocked
),

by_blocking as (
    select
        alike.*,
        (10 + sum(ended) over peers) / (10 + sum(expected) over peers) as blocked_factor,
        sum(dropped) over peers / (10 + sum(ended) over peers) as site_dropped_share
    from alike
    window peers as (partition by origin, is_working, is_blocked)
)

select
    origin,
    project_key,
    issue_type,
    is_working,
    is_blocked,
    (20 * site_dropped_share + sum(dropped) over stage) / (20 + sum(ended) over stage) as dropped_share,
    blocked_factor * (40 + sum(ended) over peers) / (40 + sum(expected * blocked_factor) over peers) as factor
from by_blocking
window
    stage as (partition by origin, project_key, is_working),
    peers as (partition by origin, project_key, issue_type)
