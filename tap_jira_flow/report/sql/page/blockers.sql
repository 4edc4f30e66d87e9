-- One row per issue and blocker that it waited for, in the order in which an issue's waits began.
-- A page for part of the site names only the blockers that it holds, and no other's project or team.
with waits as (
    select
        waits.*,
        numbers.page,
        numbers.issue,
        coalesce(is_whole_site() or others.page = numbers.page, false) as is_named
    from int_waits as waits
    inner join report_numbering as numbers using (issue_id)
    left join report_numbering as others on others.issue_id = waits.blocker_id
    where waits.is_wait
)

select
    page,
    issue,
    case when is_named then blocker_key end as key,
    case when is_named then coalesce(blocker_project_key, 'Unknown') end as project,
    case when is_named then blocker_team end as team,
    is_waiting,
    is_link_dated,
    to_the_second(began_at) as began_at,
    cast(before_ms as bigint) as before_ms,
    cast(waited_ms as bigint) as waited_ms
from waits
order by page, issue, before_ms, blocker_key
