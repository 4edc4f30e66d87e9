-- The rows of int_current_values for sprints, flags and estimates, which alone can be compared with a history.
-- The values of other fields are names, which are renamed and translated.
-- materialized: view
with issues as not materialized (
    select * from jira_issues where field_change_count is not null
),

estimates as (
    select id as issue_id, created, 'story_points' as field, story_points as number
    from issues
    union all
    select issues.id, issues.created, others.field_id, others.amount
    from int_other_estimates as others
    inner join issues on issues.id = others.issue_id
)

select
    issue_id,
    created,
    field,
    regexp_replace(cast(number as text), '[.]0$', '') as value,
    cast(null as text) as value_id,
    number
from estimates
union all
select id, created, 'sprint', sprint, nullif(array_to_string(from_json(sprint_ids, '["varchar"]'), ', '), ''), null
from issues
union all
select id, created, 'is_flagged', case when is_flagged then 'Impediment' end, null, cast(is_flagged as int)
from issues
