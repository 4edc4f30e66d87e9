-- One row per epic, version or open sprint, and issue in it that is open now.
with members as (
    select kind, scope_id, issue_id from int_outlook_members where weeks_ago = 0
    union all
    select 'sprint', members.sprint_id, members.issue_id
    from fct_sprint_issues as members
    inner join int_sprints as sprints on sprints.sprint_id = members.sprint_id
    where sprints.state = 'active' and members.outcome = 'not_completed'
)

select members.kind, members.scope_id, members.issue_id, cases.calendar_id, cases.idle_weeks
from members
inner join int_outlook_cases as cases on cases.issue_id = members.issue_id and cases.weeks_ago = 0
