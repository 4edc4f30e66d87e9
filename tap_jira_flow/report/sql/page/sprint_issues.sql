-- One row per issue and started sprint that it was in.
select
    numbers.page,
    numbers.issue,
    members.sprint_id as sprint,
    members.is_committed,
    members.is_added,
    members.outcome,
    sprints.unit,
    members.points_at_start,
    members.points_at_end,
    cast(members.times_carried_over as int) as times_carried_over
from fct_sprint_issues as members
inner join int_sprints as sprints using (sprint_id)
inner join report_numbering as numbers using (issue_id)
order by numbers.page, numbers.issue, members.joined_at, members.sprint_id
