-- One row per issue, tracked field and stretch of time in which it had one value, from valid_from up to valid_to.
-- A list that Jira logs a member at a time, such as fix_versions, has a row for each member.
-- materialized: view
select issue_id, field, value, value_id, number, valid_from, valid_to
from int_logged_values

union all

-- Values given at creation leave no history.
select
    present.issue_id,
    present.field,
    present.value,
    present.value_id,
    present.number,
    present.created as valid_from,
    cast(null as timestamptz) as valid_to
from int_current_values as present
left join int_field_changes as changes
    on changes.issue_id = present.issue_id and changes.field = present.field and changes.member = present.member
where changes.issue_id is null and (present.member = '' or coalesce(present.value, present.value_id) is not null)
