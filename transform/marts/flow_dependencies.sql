-- One row per issue that is open or finished in the window, and issue that is linked as its blocker.
select
    issues.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    waits.blocker_id,
    waits.blocker_key,
    waits.blocker_project_key,
    waits.blocker_team,
    waits.began_at,
    waits.ended_at,
    waits.is_waiting,
    waits.waited_ms / 86400000 as waited_business_days,
    waits.is_link_dated
from int_waits as waits
inner join int_counted_issues as issues on issues.issue_id = waits.issue_id
where issues.is_in_cohort or issues.ended_at is null
