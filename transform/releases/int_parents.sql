-- One row per parent of standard issues. Data Center's children give neither its id nor its summary.
with parents as (
    select parent_key, max(parent_id) as parent_id, max(parent_summary) as parent_summary
    from jira_issues
    where parent_key is not null and coalesce(issue_level, 'standard') = 'standard'
    group by parent_key
),

identified as (
    select
        parents.parent_key as epic_key,
        coalesce(parents.parent_id, max(by_key.id), max(related.id)) as epic_id,
        coalesce(max(by_key.summary), parents.parent_summary) as summary
    from parents
    left join jira_issues as by_key on by_key.key = parents.parent_key
    left join stg_related_issues as related on related.key = parents.parent_key
    group by parents.parent_key, parents.parent_id, parents.parent_summary
)

select
    epics.epic_key,
    epics.epic_id,
    coalesce(epics.summary, related.summary) as summary,
    case
        when stored.issue_id is not null then stored.due_date
        when regexp_matches(related.due_date, '^[0-9]{4}-[0-9]{2}-[0-9]{2}$') then try_cast(related.due_date as date)
    end as due_date,
    coalesce(stored.status_category, related.status_category) = 'done' as is_done
from identified as epics
left join fct_issues as stored on stored.issue_id = epics.epic_id
left join stg_related_issues as related on related.id = epics.epic_id
