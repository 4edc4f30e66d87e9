-- One row if some issues were extracted without their level, so that sub-tasks among them cannot be left out.
-- severity: warning
select
    'Issues extracted without issue_level count as standard, sub-tasks and epics too: ' || cast(count(*) as text)
    || '. The next sync fills the column in, if it is selected.' as message
from jira_issues as extracted
inner join int_counted_issues as issues on issues.issue_id = extracted.id
where extracted.issue_level is null and not issues.ended_before_window
having count(*) > 0
