-- One row per started sprint. Work that was planned is summed at its first estimate, and outcomes at their last:
-- committed + done_at_start + added - removed + reestimated = completed + not_completed + completed_outside.
with members as (
    select
        sprint_id,
        is_committed,
        is_added,
        outcome,
        not is_committed and not is_added as is_done_at_start,
        outcome <> 'removed' and coalesce(points_at_start, 0) <> coalesce(points_at_end, 0) as is_reestimated,
        is_committed and outcome = 'completed' as is_met,
        coalesce(points_at_start, 0) as at_start,
        coalesce(points_at_end, 0) as at_end
    from fct_sprint_issues
),

totals as (
    select
        sprints.sprint_id,
        count(case when members.is_committed then 1 end) as committed_issues,
        sum(case when members.is_committed then members.at_start else 0 end) as committed_points,
        count(case when members.is_added then 1 end) as added_issues,
        sum(case when members.is_added then members.at_start else 0 end) as added_points,
        count(case when members.outcome = 'removed' then 1 end) as removed_issues,
        sum(case when members.outcome = 'removed' then members.at_start else 0 end) as removed_points,
        count(case when members.outcome = 'completed' then 1 end) as completed_issues,
        sum(case when members.outcome = 'completed' then members.at_end else 0 end) as completed_points,
        count(case when members.outcome = 'not_completed' then 1 end) as not_completed_issues,
        sum(case when members.outcome = 'not_completed' then members.at_end else 0 end) as not_completed_points,
        count(case when members.outcome = 'completed_outside' then 1 end) as completed_outside_issues,
        sum(case when members.outcome = 'completed_outside' then members.at_end else 0 end)
            as completed_outside_points,
        count(case when members.is_done_at_start then 1 end) as done_at_start_issues,
        sum(case when members.is_done_at_start then members.at_start else 0 end) as done_at_start_points,
        count(case when members.is_reestimated then 1 end) as reestimated_issues,
        sum(case when members.is_reestimated then members.at_end - members.at_start else 0 end)
            as reestimated_points,
        count(case when members.is_met then 1 end) as met_issues,
        sum(case when members.is_met then members.at_start else 0 end) as met_points
    from int_sprints as sprints
    left join members on members.sprint_id = sprints.sprint_id
    group by sprints.sprint_id
)

select
    sprints.sprint_id,
    sprints.name as sprint,
    sprints.state,
    sprints.board_id,
    boards.name as board,
    sprints.started_at,
    sprints.planned_end_at,
    sprints.ended_at,
    sprints.is_partial,
    sprints.unit,
    totals.committed_issues,
    totals.committed_points,
    totals.added_issues,
    totals.added_points,
    totals.removed_issues,
    totals.removed_points,
    totals.completed_issues,
    totals.completed_points,
    totals.not_completed_issues,
    totals.not_completed_points,
    totals.completed_outside_issues,
    totals.completed_outside_points,
    totals.done_at_start_issues,
    totals.done_at_start_points,
    totals.reestimated_issues,
    totals.reestimated_points,
    totals.met_issues,
    totals.met_points,
    case
        when sprints.unit <> 'issues' and totals.committed_points > 0 then totals.met_points / totals.committed_points
        else cast(totals.met_issues as double) / nullif(totals.committed_issues, 0)
    end as met_share
from int_sprints as sprints
inner join totals on totals.sprint_id = sprints.sprint_id
left join jira_boards as boards on boards.id = sprints.board_id
