-- One row per open issue and reason for which it needs attention.
with weighed as (
    select
        issue_id,
        count(*) as reasons,
        max(since) as latest_since,
        bool_or(is_pressing) as is_pressing,
        bool_or(reason = 'target') as has_target,
        bool_or(reason = 'target' and is_pressing) as can_meet_target
    from int_attention_reasons
    group by issue_id
),

judged as (
    select
        issues.issue_id,
        issues.issue_key,
        issues.summary,
        issues.project_key,
        issues.team,
        issues.issue_type,
        issues.status,
        issues.assignee,
        weighed.reasons,
        weighed.can_meet_target,
        weighed.has_target or (issues.age_business_days is not null and not issues.is_parked) as is_under_way,
        issues.age_business_days / nullif(limits.business_days, 0) as lateness,
        standstills.moved_at,
        not weighed.is_pressing
        and greatest(standstills.moved_at, coalesce(weighed.latest_since, standstills.moved_at))
        < period.synced_at - interval '672' hour as is_dormant
    from weighed
    inner join int_counted_issues as issues on issues.issue_id = weighed.issue_id
    inner join int_standstills as standstills on standstills.issue_id = issues.issue_id
    left join int_age_limits as limits on limits.project_key = issues.project_key and limits.team = issues.team
    cross join int_window as period
),

-- What can be acted on today comes first. Of dormant work, the least long forgotten does.
ranked as (
    select
        judged.*,
        row_number() over (
            order by
                case when is_dormant then moved_at end desc nulls first,
                can_meet_target desc,
                is_under_way desc,
                reasons desc,
                lateness desc nulls last,
                moved_at,
                issue_id
        ) as attention_rank
    from judged
)

select
    issues.issue_id,
    issues.issue_key,
    issues.summary,
    issues.project_key,
    issues.team,
    issues.issue_type,
    issues.status,
    issues.assignee,
    reasons.reason,
    reasons.detail,
    reasons.own_detail,
    reasons.since,
    issues.is_dormant,
    issues.attention_rank
from ranked as issues
inner join int_attention_reasons as reasons on reasons.issue_id = issues.issue_id
