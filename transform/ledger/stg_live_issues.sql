-- One row per issue that the tables show. An import gives old keys new ids, so a key is the one's that Jira gave last.
-- materialized: scratch
with keyed as not materialized (
    select *, coalesce(listed_key, issue_key, issue_id) as own_key from stg_scope_issues
),

rivals as (
    select
        issues.issue_id,
        row_number() over (
            partition by issues.own_key
            order by
                case when issues.listed_key is null then issues.extraction_id else last_sync.reconciled_run_id end desc,
                issues.issue_id desc
        ) as recency
    from keyed as issues
    cross join stg_last_sync as last_sync
    where issues.own_key in (select own_key from keyed group by own_key having count(*) > 1)
)

select issues.issue_id, issues.extraction_id, issues.listed_key, issues.masking, issues.has_level, issues.is_repeated
from stg_scope_issues as issues
left join rivals on rivals.issue_id = issues.issue_id and rivals.recency > 1
where rivals.issue_id is null
