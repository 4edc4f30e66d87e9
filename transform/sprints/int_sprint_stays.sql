-- One row per started sprint, standard issue and stretch of the sprint in which the issue was in it.
-- Leaving a sprint erases it from the issue's field, so only the history finds removed work.
-- materialized: scratch
with listed as (
    select issue_id, valid_from, valid_to, unnest(string_split(replace(value_id, ' ', ''), ',')) as sprint_id
    from fct_field_values
    where field = 'sprint'
)

select
    listed.sprint_id,
    listed.issue_id,
    issues.project_key,
    greatest(listed.valid_from, sprints.started_at) as valid_from,
    case when listed.valid_to <= sprints.ended_at then listed.valid_to end as valid_to
from listed
inner join int_sprints as sprints on sprints.sprint_id = listed.sprint_id
inner join fct_issues as issues on issues.issue_id = listed.issue_id
where issues.issue_level = 'standard'
    and listed.valid_from <= sprints.ended_at
    and (listed.valid_to is null or listed.valid_to > sprints.started_at)
