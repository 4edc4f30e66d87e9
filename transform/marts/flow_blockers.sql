-- One row per open issue that counts and unfinished issue that blocks it now.
select
    issues.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    issues.issue_type,
    blockers.blocker_id,
    blockers.blocker_key,
    blockers.blocker_status,
    blockers.link
from fct_blockers as blockers
inner join int_counted_issues as issues on issues.issue_id = blockers.issue_id
