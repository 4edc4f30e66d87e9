-- One row per visit, as it is looked up in int_statuses. A missing name or id is '', and so is another site's id.
-- materialized: view
select
    segments.issue_id,
    segments.segment_index,
    segments.entered_at,
    segments.exited_at,
    case
        when segments.segment_index < migrations.foreign_visits then '' else coalesce(segments.status_id, '')
    end as status_id,
    coalesce(segments.status, '') as status
from jira_status_segments as segments
left join int_migrations as migrations on migrations.issue_id = segments.issue_id
