-- One row per parent or blocker that is not a stored issue, as a reconciliation last saw it.
-- materialized: scratch
select distinct
    related.id,
    related.key,
    related.summary,
    related.status_category,
    -- A stream map may have rewritten it.
    case
        when regexp_matches(related.due_date, '^[0-9]{4}-[0-9]{2}-[0-9]{2}$') then try_cast(related.due_date as date)
    end as due_date,
    related.extraction_id
from src_related_issues as related
inner join stg_lookups as latest
    on latest.stream = 'related_issues' and latest.id = related.id and latest.extraction_id = related.extraction_id
where latest.is_live
