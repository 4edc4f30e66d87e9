-- One row per confidence and epic or version with work remaining, if the page holds all its issues.
select
    holders.owner as page,
    kind || ':' || scope_id as scope,
    confidence,
    remaining,
    issues_per_week,
    added_per_week,
    most_issues,
    cast(finish_day - date '1970-01-01' as double) as finish_day,
    cast(fixed_scope_finish_day - date '1970-01-01' as double) as fixed_scope_finish_day,
    cast(most_finish_day - date '1970-01-01' as double) as most_finish_day
from flow_scope_forecast
inner join report_holders as holders using (kind, scope_id)
where holders.owner is not null
order by 1, 2, 3
