-- One row per change to a tracked field, from the same extraction as the issue's row in jira_issues.
with repeated as (
    select distinct on (changes.issue_id, changes.change_index)
        changes.issue_id,
        changes.history_id,
        changes.position,
        changes.change_index,
        changes.changed_at,
        changes.field,
        changes.field_id,
        changes.column_name,
        changes.from_id,
        changes.from_text,
        changes.to_id,
        changes.to_text,
        changes.from_number,
        changes.to_number
    from src_field_changes as changes
    inner join stg_live_issues as live
        on live.issue_id = changes.issue_id and live.extraction_id = changes.extraction_id
    where live.is_repeated
)

select
    changes.issue_id,
    changes.history_id,
    changes.position,
    changes.change_index,
    changes.changed_at,
    changes.field,
    changes.field_id,
    changes.column_name,
    changes.from_id,
    changes.from_text,
    changes.to_id,
    changes.to_text,
    changes.from_number,
    changes.to_number
from src_field_changes as changes
inner join stg_live_issues as live on live.issue_id = changes.issue_id and live.extraction_id = changes.extraction_id
where not live.is_repeated
union all
select * from repeated
