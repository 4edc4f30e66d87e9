-- One row per change of a tracked field. `member` is '' unless Jira logs the field a member at a time.
-- An estimate goes by its field's id, unless it gives the issue's story_points.
-- materialized: view
select
    changes.issue_id,
    case
        when changes.field_id = chosen.field_id then 'story_points'
        when column_name = 'estimates' or (column_name = 'story_points' and chosen.issue_id is not null)
            then changes.field_id
        else coalesce(column_name, field)
    end as field,
    coalesce(case
        when column_name = 'components' then coalesce(to_text, from_text)
        when column_name = 'fix_versions' or lower(field) in ('version', 'link', 'attachment', 'epic child')
            then coalesce(to_id, from_id, to_text, from_text)
    end, '') as member,
    coalesce(column_name in ('story_points', 'estimates'), false) as is_estimate,
    change_index,
    changed_at,
    from_text,
    from_id,
    from_number,
    to_text,
    to_id,
    to_number
from jira_field_changes as changes
left join stg_board_points as chosen on chosen.issue_id = changes.issue_id
