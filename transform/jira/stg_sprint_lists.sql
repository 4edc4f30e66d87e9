-- One row per list of sprints that a live issue has or had, and sprint in it.
-- materialized: scratch
with lists as (
    select sprint_ids, true as is_current from stg_issues
    union
    select unnest([from_id, to_id]), false from jira_field_changes where column_name = 'sprint'
)

select sprint_ids, is_current, unnest(string_split(translate(sprint_ids, '[]" ', ''), ',')) as sprint_id
from lists
