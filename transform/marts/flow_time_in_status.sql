-- One row per issue and status: calendar hours there, summed over repeat visits.
select
    issues.issue_id,
    issues.issue_key,
    visits.status,
    max(visits.category) as category,
    count(*) as visits,
    bool_or(visits.exited_at is null) as is_current,
    cast(sum(visits.stay_ms) as double) / 3600000 as status_hours
from fct_visits as visits
inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
group by issues.issue_id, issues.issue_key, visits.status
