-- One row per period of `updated` that a sweep has read to its end, and that counts towards the scope in force.
with scope_in_force as (
    select jql
    from stg_runs
    order by case when is_established then 0 when jql is null then 1 else 2 end, run_id desc
    limit 1
),

trimmed as (
    select
        periods.project_ids,
        greatest(periods.updated_from, coalesce(max(runs.dropped_before), periods.updated_from)) as updated_from,
        periods.updated_to,
        periods.is_backfill
    from src_periods as periods
    left join (select run_id, dropped_before from stg_runs where dropped_before is not null) as runs
        on runs.run_id > periods.run_id
    where periods.jql is null or periods.jql = (select max(jql) from scope_in_force)
    group by periods.period_id, periods.project_ids, periods.updated_from, periods.updated_to, periods.is_backfill
)

select coalesce(project_ids, '') as project_ids, updated_from, updated_to, is_backfill
from trimmed
where updated_from <= updated_to
