-- One row per issue that has been in a started sprint, with how many sprints closed while it was in them and not done.
select
    members.issue_id,
    members.issue_key,
    count(*) as sprints,
    count(case when members.outcome = 'not_completed' and sprints.state = 'closed' then 1 end) as times_carried_over
from flow_sprint_issues as members
inner join int_sprints as sprints on sprints.sprint_id = members.sprint_id
group by members.issue_id, members.issue_key
