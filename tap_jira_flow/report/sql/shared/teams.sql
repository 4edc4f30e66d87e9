-- One row per page and project, team and set of definitions that its issues have.
select distinct numbers.page, issues.project_key as project, issues.team, issues.override, issues.calendar_id
from report_numbering as numbers
inner join fct_issues as issues using (issue_id)
