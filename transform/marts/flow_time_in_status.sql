-- One row per issue and status: calendar hours there, summed over repeat visits. An open visit runs to the last sync,
-- or to the finish; resting in a done status is not counted.
with stays as (
    select
        issues.issue_id,
        issues.issue_key,
        visits.status,
        visits.category,
        visits.exited_at is null as is_open,
        case
            when visits.exited_at is null and visits.category = 'done' then null
            else greatest(
                epoch_ms(coalesce(visits.exited_at, issues.closed_at, period.synced_at)) - epoch_ms(visits.entered_at),
                0
            )
        end as stay_ms
    from fct_visits as visits
    inner join int_counted_issues as issues on issues.issue_id = visits.issue_id
    cross join int_window as period
)

select
    issue_id,
    issue_key,
    status,
    max(category) as category,
    count(*) as visits,
    bool_or(is_open) as is_current,
    cast(sum(stay_ms) as double) / 3600000 as status_hours
from stays
group by issue_id, issue_key, status
