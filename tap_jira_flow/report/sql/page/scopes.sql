-- One row per epic and version that the page's issues have been in. Another's epic is known by its key alone.
with scopes as (
    select *, kind = 'version' or getvariable('is_whole_site') or getvariable('page') in (home, owner) as is_ours
    from report_scopes
)

select
    scope as id,
    kind,
    name,
    case when is_ours then summary end as summary,
    project_key as project,
    coalesce(is_released, false) as is_released,
    case when is_ours then cast(day_number(due_date) as double) end as due_day,
    owner is distinct from getvariable('page') as is_shared
from scopes
where scope in (select scope from page_scope_issues)
order by scope
