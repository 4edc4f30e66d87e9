-- One row per end of a link, from the same extraction as the issue's row in jira_issues.
-- The other issue is as its own row has it, or else as the newer of the link and the last reconciliation.
-- Both histories date a link, and one may still say which it is where the other no longer does.
with links as (
    select distinct on (stored.issue_id, stored.link_id, stored.direction)
        stored.issue_id,
        stored.link_id,
        stored.link_type,
        stored.direction,
        stored.description,
        stored.other_issue_id,
        stored.other_issue_key,
        stored.other_status_category,
        stored.linked_at,
        stored.extraction_id
    from src_issue_links as stored
    inner join stg_live_issues as live on live.issue_id = stored.issue_id and live.extraction_id = stored.extraction_id
)

select
    links.issue_id,
    links.link_id,
    links.link_type,
    links.direction,
    links.description,
    links.other_issue_id,
    case
        when links.other_issue_key is not null then coalesce(others.key, related.key, links.other_issue_key)
    end as other_issue_key,
    coalesce(others.status_category, related.status_category, links.other_status_category) as other_status_category,
    coalesce(links.linked_at, other_ends.linked_at) as linked_at
from links
left join links as other_ends
    on other_ends.issue_id = links.other_issue_id
    and other_ends.link_id = links.link_id
    and other_ends.direction <> links.direction
left join jira_issues as others on others.id = links.other_issue_id
left join stg_related_issues as related
    on related.id = links.other_issue_id and related.extraction_id > links.extraction_id
