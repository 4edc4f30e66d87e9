-- One row per epic and version that the page's issues have been in. Another's epic is known by its key alone.
select
    scope as id,
    kind,
    name,
    case
        when getvariable('is_whole_site') or getvariable('page') in (home, owner) then summary
    end as summary,
    project_key as project,
    coalesce(is_released, false) as is_released,
    cast(day_number(release_date) as double) as release_day,
    owner is distinct from getvariable('page') as is_shared
from report_scopes
where scope in (select scope from page_scope_issues)
order by scope
