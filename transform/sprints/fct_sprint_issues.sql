-- One row per started sprint and issue that was in it, by the rules of Jira's sprint report.
-- A change made at the very start or close counts as made.
with progress as (
    select
        stretches.sprint_id,
        stretches.issue_id,
        bool_or(stretches.is_done and stretches.valid_from = sprints.started_at) as is_done_at_start,
        bool_or(stretches.is_done and stretches.valid_to is null) as is_done_at_end,
        bool_and(stretches.is_done) as is_always_done
    from int_sprint_progress as stretches
    inner join int_sprints as sprints on sprints.sprint_id = stretches.sprint_id
    group by stretches.sprint_id, stretches.issue_id
),

judged as (
    select
        members.sprint_id,
        members.issue_id,
        members.started_at,
        members.ended_at,
        members.joined_at,
        members.joined_at = members.started_at and not progress.is_done_at_start as is_committed,
        case
            when not members.is_in_at_end then 'removed'
            when progress.is_always_done then 'completed_outside'
            when progress.is_done_at_end then 'completed'
            else 'not_completed'
        end as outcome,
        max(case
            when estimates.valid_from <= members.joined_at and coalesce(estimates.valid_to > members.joined_at, true)
                then estimates.points
        end) as points_at_start,
        max(case when estimates.valid_to is null then estimates.points end) as points_at_end
    from int_sprint_members as members
    inner join progress on progress.sprint_id = members.sprint_id and progress.issue_id = members.issue_id
    left join int_sprint_points as estimates
        on estimates.sprint_id = members.sprint_id and estimates.issue_id = members.issue_id
    group by
        members.sprint_id, members.issue_id, members.started_at, members.ended_at, members.joined_at,
        members.is_in_at_end, progress.is_done_at_start, progress.is_done_at_end, progress.is_always_done
)

select
    sprint_id,
    issue_id,
    joined_at,
    is_committed,
    joined_at > started_at as is_added,
    outcome,
    points_at_start,
    points_at_end,
    count(case when outcome = 'not_completed' then 1 end) over (
        partition by issue_id order by ended_at, sprint_id rows between unbounded preceding and 1 preceding
    ) as times_carried_over
from judged
