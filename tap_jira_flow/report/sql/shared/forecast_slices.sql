-- One row per slice for which SQL forecasts, if one page holds all its issues.
with owners as (
    select
        project_key,
        team,
        issue_type,
        count(*) as issues,
        case when count(page) = count(*) and min(page) = max(page) then min(page) end as owner
    from int_counted_issues
    inner join report_pages using (project_key, team, issue_type)
    group by cube (project_key, team, issue_type)
)

select
    cast(row_number() over (order by owner, owners.project_key, owners.team, owners.issue_type) as int) as slice,
    owners.* rename (owner as page),
    cast(day_number(basis.history_from) as double) as history_from,
    cast(coalesce(basis.history_weeks, 0) as int) as history_weeks,
    cast(coalesce(basis.finished, 0) as int) as finished,
    coalesce(basis.issues_per_week, 0) as issues_per_week,
    basis.root_variance,
    basis.pace_variance,
    basis.skew,
    basis.series_id is not null as has_basis,
    basis.is_active,
    basis.reason,
    basis.mix_id as mix
from owners
left join int_forecast_bases as basis
    on basis.project_key is not distinct from owners.project_key
    and basis.team is not distinct from owners.team
    and basis.issue_type is not distinct from owners.issue_type
where owners.owner is not null and owners.issues > 0
