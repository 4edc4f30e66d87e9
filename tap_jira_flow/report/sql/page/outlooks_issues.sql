-- One row per open issue and epic, version or sprint of it that has an answer on the issue's page.
select
    numbers.page,
    numbers.issue,
    outlooks.scope,
    cast(issues.risk_rank as int) as risk_rank,
    in_percent(issues.chance) as percent,
    day_number(issues.by_day) as by_day,
    cast(issues.untouched_days as int) as untouched_days
from flow_issue_outlook as issues
inner join report_numbering as numbers using (issue_id)
inner join report_outlooks as outlooks on outlooks.scope = issues.kind || ':' || issues.scope_id
order by 1, 2, 3
