-- One row per issue and stretch in which it belonged to an epic or a version.
select
    numbers.page,
    numbers.issue,
    members.kind || ':' || members.scope_id as scope,
    to_the_quarter_hour(members.added_at) as added_at,
    to_the_quarter_hour(members.removed_at) as removed_at
from fct_scope as members
inner join report_numbering as numbers using (issue_id)
order by 1, 2, 3, 4
