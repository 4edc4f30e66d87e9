-- One row per parent or blocker that is not a stored issue, as a reconciliation last saw it.
-- materialized: scratch
select distinct
    related.id,
    related.key,
    related.summary,
    related.status_category,
    related.due_date,
    related.team,
    related.created,
    related.closed_at,
    related.extraction_id
from src_related_issues as related
inner join stg_lookups as latest
    on latest.stream = 'related_issues' and latest.id = related.id and latest.extraction_id = related.extraction_id
where latest.is_live
