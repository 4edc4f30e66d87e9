-- One row per epic and version that the page's issues have been in. Another's epic is known by its key alone.
with used as (
    select distinct numbers.page, members.kind, members.scope_id
    from fct_scope as members
    inner join report_numbering as numbers using (issue_id)
),

scopes as (
    select *, kind = 'version' or is_whole_site() or page in (home, owner) as is_ours
    from report_scopes
    inner join used using (kind, scope_id)
)

select
    page,
    scope as id,
    kind,
    name,
    case when is_ours then summary end as summary,
    project_key as project,
    coalesce(is_released, false) as is_released,
    case when is_ours then cast(day_number(due_date) as double) end as due_day,
    owner is distinct from page as is_shared
from scopes
order by page, scope
