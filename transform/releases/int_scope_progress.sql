-- One row per epic or version that has issues which count: how far they have got.
select
    members.kind,
    members.scope_id,
    count(case when issues.ended_at is null then 1 end) as remaining,
    count(case when issues.age_business_days is not null and not issues.is_parked then 1 end) as in_progress,
    count(case when issues.is_in_cohort then 1 end) as finished,
    coalesce(sum(case when issues.ended_at is null then issues.story_points end), 0) as remaining_points,
    min(issues.started_at) as first_started_at,
    max(issues.closed_at) as last_closed_at
from fct_scope as members
inner join int_counted_issues as issues on issues.issue_id = members.issue_id
where members.removed_at is null
group by members.kind, members.scope_id
