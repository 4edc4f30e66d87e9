-- One row per value of blocking_links, other than the defaults, that no link bears.
-- severity: warning
with known as (
    select string_agg(description, ', ' order by description) as wordings
    from (select distinct description from jira_issue_links) as each_wording
)

select
    'blocking_links: no link reads "' || wanted.value || '". The links read: '
    || coalesce(known.wordings, 'none') || '.' as message
from param_blocking_links as wanted
cross join known
where not wanted.is_default and wanted.value not in (select value from int_blocking_links)
